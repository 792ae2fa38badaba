"""A broad crawl at the default delay, beside Scrapy with its manual's settings for one.

    python benchmarks/broad.py

Each site is a made-up one at an address of its own on loopback, which needs Linux. One in three
is bad: it refuses connections, lets them time out, never answers, or takes seconds to answer.
"""

import argparse
import asyncio
import os
import random
import resource
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path

from made_up_web import FORMSCOUT, site_page

TROUBLES = ["refuses", "drops", "hangs", "is slow"]
LATENCY = 0.2
SHORTEST_GAP = 0.9  # of the one second that both crawlers are to leave


class BroadWeb(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.seeds: list[str] = []
        self.requests: dict[str, list[float]] = {}
        self.pages: list[float] = []  # when each was sent

    async def add_site(self, number: int) -> None:
        address = f"127.66.{number // 200}.{number % 200 + 1}"
        trouble = TROUBLES[number // 3 % len(TROUBLES)] if number % 3 == 0 else None
        port = self.enter_context(socket.socket())
        port.bind((address, 0))
        self.seeds.append("http://{}:{}/".format(*port.getsockname()))
        if trouble == "drops":  # as Linux does once the queue of connections is full
            port.listen(0)
            self.enter_context(socket.create_connection(port.getsockname()))
        elif trouble != "refuses":
            server = await asyncio.start_server(
                lambda *streams: self._answer(address, trouble, *streams), sock=port
            )
            self.callback(server.close)

    async def _answer(self, address, trouble, reader, writer) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                self.requests.setdefault(address, []).append(time.monotonic())
                if trouble == "hangs":
                    continue
                await asyncio.sleep(random.uniform(1, 5) if trouble else LATENCY)
                body = (site_page(address, path) or "").encode()
                status = "200 OK" if body else "404 Not Found"
                head = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
                self.pages += [time.monotonic()] if body else []
        writer.close()


async def run(command, options, folder: Path) -> tuple[float, int, float, float]:
    """Pages a second, requests that came too soon, CPU milliseconds a page, and peak MB."""
    with BroadWeb() as web:
        for number in range(options.sites):
            await web.add_site(number)
        (seeds := folder / "seeds.txt").write_text("\n".join(web.seeds))
        direct = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        words = [str(seeds if word == "SEEDS" else word) for word in command]
        crawl = subprocess.Popen(words, cwd=folder, env=direct, stderr=subprocess.DEVNULL)
        await asyncio.sleep(options.warm_up)
        before = len(web.pages)
        await asyncio.sleep(options.seconds)
        crawl.kill()
        usage = os.wait4(crawl.pid, 0)[2]
    gaps = (later - earlier for at in web.requests.values() for earlier, later in pairwise(at))
    return (
        (len(web.pages) - before) / options.seconds,
        sum(gap < SHORTEST_GAP for gap in gaps),
        1000 * (usage.ru_utime + usage.ru_stime) / max(len(web.pages), 1),
        usage.ru_maxrss / 1024,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=4000)
    parser.add_argument("--warm-up", type=float, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    ours = ["crawl", "any", "--seeds", "SEEDS", "--seed-sites-only", "--allow-private"]
    crawlers = {
        "Scrapy": [
            sys.executable,
            Path(__file__).resolve().with_name("peers.py"),
            "broad",
            "SEEDS",
            0,
        ],
        "Formscout": [*FORMSCOUT, *ours, "--max-pages", 10**6],
    }
    print("crawler    pages/s  ratio  too soon  CPU ms/page  peak MB")
    peer = None
    for name, command in crawlers.items():
        with tempfile.TemporaryDirectory() as folder:
            rate, too_soon, cpu, peak = asyncio.run(run(command, options, Path(folder)))
        peer = peer or rate
        print(
            f"{name:9}{rate:9.1f}{rate / peer:7.1f}{too_soon:10}{cpu:13.1f}{peak:9.0f}", flush=True
        )


if __name__ == "__main__":
    main()
