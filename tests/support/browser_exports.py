"""Bookmark files, written by Chromium and Firefox. A bookmark is (folder, title, URL)."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.programs import program
from tests.support.waiting import wait_for

_FILL_CHROMIUM = """async (marks) => {
  const folders = {};
  for (const [folder, title, url] of marks) {
    folders[folder] ??= await chrome.bookmarks.create({title: folder});
    await chrome.bookmarks.create({parentId: folders[folder].id, title, url});
  }
  chrome.bookmarkManagerPrivate.export();
}"""

_FILL_FIREFOX = """
const [marks, html, json, done] = arguments;
const load = (name) => ChromeUtils.importESModule(`resource://gre/modules/${name}.sys.mjs`)[name];
(async () => {
  const {bookmarks} = load("PlacesUtils"), folders = {};
  await bookmarks.eraseEverything();
  for (const [folder, title, url] of marks) {
    const made = {parentGuid: bookmarks.unfiledGuid, type: bookmarks.TYPE_FOLDER, title: folder};
    folders[folder] ??= await bookmarks.insert(made);
    await bookmarks.insert({parentGuid: folders[folder].guid, title, url});
  }
  await load("BookmarkHTMLUtils").exportToFile(html);
  await load("BookmarkJSONUtils").exportToFile(json);
})().then(() => done("written"), (error) => done(String(error)));
"""


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def chromium_exports(chromium_path, tmp_path):
    """Its HTML export, and its profile's own JSON file. The first needs a screen for its dialog."""
    from playwright.sync_api import sync_playwright

    xvfb, xdotool = program("Xvfb"), program("xdotool")

    def press_save(environment):
        dialog = ("search", "--onlyvisible", "--name", "Save File", "windowfocus", "--sync")
        press = [xdotool, *dialog, "key", "--window", "0", "alt+s"]
        subprocess.run(press, env=environment, capture_output=True, timeout=120)

    def export(marks):
        with (
            _running(xvfb, "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE) as screen,
            sync_playwright() as playwright,
        ):
            display = f":{int(screen.stdout.readline())}"
            environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "DISPLAY": display}
            browser = playwright.chromium.launch_persistent_context(
                tmp_path / "profile",
                executable_path=chromium_path,
                headless=False,
                env=environment,
                args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
            )
            browser.pages[0].goto("chrome://bookmarks/", timeout=120_000)
            browser.pages[0].evaluate(_FILL_CHROMIUM, marks)
            saved = wait_for(lambda: list(tmp_path.glob("*.html")) or press_save(environment))
            wait_for(lambda: saved[0].read_bytes().count(b"HREF=") == len(marks))
            browser.close()
        return saved[0], tmp_path / "profile/Default/Bookmarks"

    return export


@pytest.fixture
def firefox_exports(serve, tmp_path):
    """Its HTML export and its JSON backup, asked for by Marionette."""
    firefox, nowhere = program("firefox-esr"), serve()
    preferences = {"marionette.port": 0, "network.proxy.type": 1, "network.dns.disabled": True}
    preferences |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
        preferences[f"network.proxy.{scheme}_port"] = nowhere.server_port
    (profile := tmp_path / "profile").mkdir()
    lines = (f"user_pref({json.dumps(list(pair))[1:-1]});\n" for pair in preferences.items())
    (profile / "user.js").write_text("".join(lines))

    def export(marks):
        files = tmp_path / "bookmarks.html", tmp_path / "bookmarks.json"
        flags = ("--headless", "--marionette", "--remote-allow-system-access", "--profile", profile)
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        with _running(firefox, *flags, env=environment, stdout=subprocess.DEVNULL):
            noted = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: noted.exists() and noted.read_text(), 240))
            with socket.create_connection(("127.0.0.1", port), 240) as connection:
                ask = _marionette(connection)
                ask("WebDriver:NewSession", timeouts={"script": 240_000})
                ask("Marionette:SetContext", value="chrome")
                given = [marks, *map(str, files)]
                said = ask("WebDriver:ExecuteAsyncScript", script=_FILL_FIREFOX, args=given)
                assert said == {"value": "written"}
        return files

    return export


def _marionette(connection):
    """Each message is its length, a colon, and JSON. The first is a greeting."""

    def receive():
        length = b"".join(iter(lambda: replies.read(1).strip(b":"), b""))
        return json.loads(replies.read(int(length)))

    def ask(command, **parameters):
        message = json.dumps([0, 1, command, parameters])
        connection.sendall(f"{len(message)}:{message}".encode())
        _, _, error, result = receive()
        assert error is None, error
        return result

    replies = connection.makefile("rb")
    receive()
    return ask
