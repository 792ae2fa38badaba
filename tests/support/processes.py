"""Commands that a test starts, watches and signals.

Starting Python and importing the libraries takes far longer than most commands' work. So each
command is forked from a server that has done both. It is still a process of its own, with the
test's folder and environment, and its own streams, signals and exit code.
`TESTS_NO_FORK=1 pytest` starts every command from nothing, as a shell does.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import chdir, suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection

import pytest

FORMSCOUT = [sys.executable, "-m", "crawler"]


class ForkedCommand:
    """As much of `subprocess.Popen` as tests use, with text pipes for all three streams."""

    def __init__(self, module, arguments):
        self.args = arguments
        (in_read, in_write), (out_read, out_write), (err_read, err_write) = (
            os.pipe() for _ in range(3)
        )
        self.stdin, self.stdout, self.stderr = (
            os.fdopen(descriptor, mode, encoding="utf-8")
            for descriptor, mode in ((in_write, "w"), (out_read, "r"), (err_read, "r"))
        )
        # A Connection is how multiprocessing hands a descriptor to another process.
        with Connection(in_read) as in_, Connection(out_write) as out, Connection(err_write) as err:
            self._process = multiprocessing.get_context("forkserver").Process(
                target=_run_command, args=(module, arguments, dict(os.environ), (in_, out, err))
            )
            self._process.start()
        self.pid = self._process.pid
        self._outputs = None

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def communicate(self, input=None, timeout=None):
        if self._outputs is None:
            pool = ThreadPoolExecutor()
            pool.submit(_write_all, self.stdin, input or "")
            self._outputs = [pool.submit(_read_all, pipe) for pipe in (self.stdout, self.stderr)]
            pool.shutdown(wait=False)
        if wait(self._outputs, timeout).not_done:
            raise subprocess.TimeoutExpired(self.args, timeout)
        self.wait(timeout)
        return tuple(output.result() for output in self._outputs)

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _write_all(pipe, text):
    with suppress(BrokenPipeError), pipe:
        pipe.write(text)


def _read_all(pipe):
    with pipe:
        return pipe.read()


def _run_command(module, arguments, environment, pipes):
    """In the forked child."""
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, pipe in enumerate(pipes):
        os.dup2(pipe.fileno(), descriptor)
        pipe.close()
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    sys.argv[1:] = arguments
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # multiprocessing leaves by os._exit


def _startup_variables():
    """Python reads these as it starts, so a fork cannot follow a change to them."""
    prefixes = ("PYTHON", "LANG", "LC_", "TZ")
    return {name: value for name, value in os.environ.items() if name.startswith(prefixes)}


@pytest.fixture(scope="session")
def _fork_server(pytestconfig):
    """Gives the start-up variables that the server has, or None if there is to be no server."""
    if os.environ.get("TESTS_NO_FORK"):
        yield None
        return
    forkserver.set_forkserver_preload(["tests.support._preload"])
    with chdir(pytestconfig.rootpath):  # where it finds that module
        forkserver.ensure_running()
    yield _startup_variables()
    forkserver._forkserver._stop()  # there is no public way to wait for its end


@pytest.fixture
def start(_fork_server):
    """`start("crawl", ...)` gives the process. Whatever still runs at the test's end is killed."""
    started = []

    def run(*arguments, module="crawler"):
        words = list(map(str, arguments))
        if _startup_variables() == _fork_server:
            started.append(ForkedCommand(module, words))
        else:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            command = [sys.executable, "-m", module, *words]
            started.append(subprocess.Popen(command, encoding="utf-8", **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        if not process.stdout.closed:
            process.communicate()
