"""Programs that some tests need and pip cannot install."""

import os
import shlex
import shutil

import pytest

# Chromium builds the address bar's pop-ups for each new context, at five times the cost of a page.
# It heeds only the last --disable-features, so these are added to Playwright's own list.
_WITHOUT_POPUPS = """#!/usr/bin/env bash
switch=--disable-features=
exec {program} "${{@/#$switch/${{switch}}WebUIOmniboxPopup,WebUIOmniboxAimPopup,}}"
"""


def lacking(what):
    """Skip the test and say why. `.ci/run` installs everything, so there it is a failure."""
    (pytest.fail if os.environ.get("TESTS_NEED_ALL") else pytest.skip)(f"{what} is not installed")


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or lacking(name)


@pytest.fixture(scope="session")
def quick_chromium(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    script = tmp_path_factory.mktemp("chromium") / "chromium"
    script.write_text(_WITHOUT_POPUPS.format(program=shlex.quote(program)))
    script.chmod(0o755)
    return str(script)


@pytest.fixture
def chromium_path(quick_chromium, monkeypatch, _own_environment):
    """The test's commands and crawls use it too."""
    monkeypatch.setenv("FORMSCOUT_CHROMIUM", quick_chromium)
    return quick_chromium


@pytest.fixture
def chromium(chromium_path):
    """A Playwright browser that can resolve no name but localhost."""
    from playwright.sync_api import sync_playwright

    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=[only_loopback])
        yield browser
        browser.close()
