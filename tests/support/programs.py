"""Programs that some tests need and pip cannot install."""

import os
import shutil

import pytest


def lacking(what):
    """Skip the test and say why. `.ci/run` installs everything, so there it is a failure."""
    (pytest.fail if os.environ.get("TESTS_NEED_ALL") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")


@pytest.fixture
def chromium(chromium_path):
    """A Playwright browser that can resolve no name but localhost."""
    from playwright.sync_api import sync_playwright

    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=[only_loopback])
        yield browser
        browser.close()
