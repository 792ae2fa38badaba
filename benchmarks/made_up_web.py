"""A made-up web behind a proxy on loopback, and a way to run a crawler against it.

Each site is a tree of sections, subsections and articles, with a menu, a search box and a login
form on every page. Three fuller search forms lie two or three clicks deep, at seeded places. The
link to one of them has a search word in it; the others are named like any other page.
"""

import asyncio
import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

FORMSCOUT = [sys.executable, "-m", "crawler"]
FORMS_A_SITE = 3

SECTIONS = ["news", "about", "events", "collections", "services", "research", "people", "support"]
WORDS = (
    "river harbour winter garden market bridge council lantern orchard station meadow archive "
    "summer village museum island festival workshop valley forest library theatre gallery mill"
).split()
FIELDS = ["author", "title", "year", "place", "subject", "language", "publisher", "format"]
SEARCH_ANCHORS = ["Advanced search", "Find a record", "Search the catalogue", "Look up a record"]

_LAYOUT = """<header><form action="/search" role="search"><input type="search" name="q">
<button>Search</button></form><nav><ul class="menu">{menu}</ul></nav></header>
<main><h1>{title}</h1>{main}</main><footer><form action="/session" method="post">
<label>User <input name="user"></label><label>Password <input type="password" name="pw"></label>
<button>Log in</button></form><ul>{menu}</ul></footer>"""


def _word(number: int) -> str:
    """A name for each number, so that paths look written and not generated."""
    name = WORDS[number % len(WORDS)]
    return name if number < len(WORDS) else f"{name}-{_word(number // len(WORDS) - 1)}"


def _links(targets: list[tuple[str, str]]) -> str:
    return "".join(f'<li class="item"><a href="{url}">{text}</a></li>' for url, text in targets)


@lru_cache(maxsize=4096)
def deep_forms(host: str) -> dict[str, tuple[str, str]]:
    """Each form's path, with the path of the page that links to it and that link's text."""
    rng, forms = random.Random(host), {}
    for number, section in enumerate(rng.sample(SECTIONS, FORMS_A_SITE)):
        parent = f"/{section}/" + rng.choice(["", f"{_word(rng.randrange(6))}/"])
        anchor = rng.choice(SEARCH_ANCHORS if number == 0 else WORDS)
        name = anchor.lower().replace(" ", "-")
        forms[f"{parent}{name}-index.html"] = (parent, anchor.capitalize())
    return forms


def site_page(host: str, path: str, articles: int = 12) -> str | None:
    rng, steps = random.Random(host + path), [step for step in path.split("/") if step]
    if steps and steps[0] not in SECTIONS:
        return None
    if path.endswith("/"):
        subsections = [(f"{_word(n)}/", _word(n).title()) for n in range(6)]
        listed = [(f"{_word(n)}.html", " ".join(rng.sample(WORDS, 5))) for n in range(articles)]
        targets = [[], subsections + listed[:4], listed][min(len(steps), 2)]
        targets += [(url, text) for url, (at, text) in deep_forms(host).items() if at == path]
        rng.shuffle(targets)
        main = f"<ul>{_links(targets)}</ul>"
    elif path in deep_forms(host):
        inputs = "".join(
            f'<p><label>{name.title()} <input name="{steps[0]}_{name}"></label></p>'
            for name in rng.sample(FIELDS, 4)
        )
        main = f'<form action="/{steps[0]}/results">{inputs}<button>Search</button></form>'
    else:
        main = ""
    sentence = "<p>{} <em>{}</em> {}.</p>"
    text = "".join(
        sentence.format(*(" ".join(rng.choices(WORDS, k=k)) for k in (30, 2, 20)))
        for _ in range(40)
    )
    menu = _links([(f"/{section}/", section.title()) for section in SECTIONS])
    title = f"{host} {' '.join(steps)}"
    body = _LAYOUT.format(menu=menu, title=title, main=main + text)
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


class Proxy:
    """It answers from `page(host, path)` and forwards nothing. `log` has each page that it gave."""

    def __init__(self, page: Callable[[str, str], str | None], latency: float = 0.0) -> None:
        self.log: list[tuple[float, str, str]] = []
        self._page, self._latency = page, latency
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        threading.Thread(target=loop.run_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self.environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        self.environment |= {"http_proxy": url, "https_proxy": url}

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                url = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                host, _, path = url.removeprefix("http://").partition("/")
                page = self._page(host, f"/{path}")
                if self._latency:
                    await asyncio.sleep(self._latency)
                if page is not None:
                    self.log.append((time.monotonic(), host, f"/{path}"))
                body, status = (page or "").encode(), "404 Not Found" if page is None else "200 OK"
                head = (
                    f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\nContent-Length: {len(body)}"
                )
                writer.write(f"{head}\r\n\r\n".encode() + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    seconds: float
    peak_mb: float


def measure(command: list[object], environment: dict[str, str] | None, folder: Path) -> Cost:
    """Run a command in `folder`, to its end."""
    started = time.monotonic()
    with (folder / "output.txt").open("w+") as output:
        words = list(map(str, command))
        process = subprocess.Popen(words, env=environment, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            raise SystemExit(f"{' '.join(words)} failed:\n{output.read()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


def write_seeds(folder: Path, sites: int) -> Path:
    seeds = folder / "seeds.txt"
    seeds.write_text("".join(f"http://site{number}.test/\n" for number in range(sites)))
    return seeds
