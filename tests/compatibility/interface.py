"""What is asked of a release when it is recorded, and of today's code when it is tested."""

import asyncio
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mcp import Client, StdioServerParameters

RELEASE = Path(__file__).with_name("release_0_1")
READER = {"name": "reader", "password": "only for these tests"}
WINE_CRAWL = ("crawl", RELEASE / "wines.toml", "--seed", "http://directory.test/", "--delay", 0)

# These only read the catalog, so their output must stay the same.
LISTINGS = (
    "search --status all --json",
    "search writer --json",
    "show 1 --json",
    "export --topic wines",
    "export --status all --format csv",
    "status --json",
    "schedule list --json",
    "topics show cheeses --json",
    "posts search --json",
    "posts rules --json",
    "posts export herons --format csv",
    "images search --json",
    "images export cafe --format csv",
    "contexts list --json",
    "contexts links --json",
    "readers list --json",
)
API_LISTINGS = (
    "/api/forms?q=atlases&status=gone",
    "/api/forms/4/history",  # an ID that was merged into another
    "/api/changes",
    "/api/crawls/4/sites",
    "/api/crawls/4/harvest",
    "/api/topics/cheeses",
    "/api/schedules",
    "/api/blogs",
    "/api/posts?q=swifts",
    "/api/images?q=wrens",
    "/api/contexts/2",
    "/api/reader/bookmarks",
    "/api/reader/interests",
    "/api/reader/ratings",
    "/api/reader/trails",
)
# These work something out, which may improve, so only their keys must stay.
JOBS = (
    "inspect http://books.test/advanced --delay 0 --json",
    "crawl books --seed http://books.test/ --seed-sites-only --delay 0 --json",
    "query --form 1 author=Austen --delay 0 --json",
    "query --form 1 author=Austen --dry-run --json",
    "query --topic books author=Austen --delay 0 --json",
    "probe --form 1 --delay 0 --json",
    "surface --form 1 --max-requests 6 --delay 0 --json",
    "topics list --json",
    "posts extract --feed http://birds.test/feed.xml --delay 0 --json",
    "images inspect http://birds.test/wrens/ --delay 0 --json",
)


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text("utf-8"))


def rows_or_lines(output):
    lines = output.splitlines()
    return [json.loads(line) for line in lines] if output.startswith("{") else lines


def key_paths(value, path=""):
    """Such as `request.method`, for each key at any depth."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if isinstance(value, dict):
        inner = (key_paths(item, f"{path}{key}.") for key, item in value.items())
        return {path + key for key in value}.union(*inner)
    return set()


def flags_in(help_text):
    """Those that start a row of the help, and not those that a description mentions."""
    rows = re.findall(r"^│[ *]{1,4}((?:--?[a-z][a-z-]*[ ,]+)+)", help_text, re.MULTILINE)
    return set(re.findall(r"[a-z-]+", " ".join(rows)))


def routes_in(openapi):
    """Each route's parameters, its statuses of success, and the keys that it takes and gives."""

    def keys(schema, path):
        if "$ref" in schema:
            schema = openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for name, inner in schema.get("properties", {}).items():
            yield path + name
            yield from keys(inner, f"{path}{name}.")
        for inner in filter(None, (schema.get("items"), *schema.get("anyOf", ()))):
            yield from keys(inner, path)

    def json_keys(message, path):
        return keys(message.get("content", {}).get("application/json", {}).get("schema", {}), path)

    def parts(operation):
        yield from (f"?{p['name']}" for p in operation.get("parameters", ()) if p["in"] == "query")
        yield from json_keys(operation.get("requestBody", {}), "body.")
        for status, response in operation["responses"].items():
            if status.startswith("2"):
                yield status
                yield from json_keys(response, "")

    return {
        f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}": set(parts(operation))
        for path, operations in openapi["paths"].items()
        for method, operation in operations.items()
    }


def mcp_tools(command):
    """Each tool's arguments."""

    async def ask():
        arguments = [*command[1:], "mcp"]
        server = StdioServerParameters(command=command[0], args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            listed = await client.list_tools()
        return {tool.name: set(tool.input_schema["properties"]) for tool in listed.tools}

    with ThreadPoolExecutor() as pool:  # Playwright may have a loop running on this thread
        return pool.submit(asyncio.run, ask()).result()


def address_of(server):
    """Of a process that runs `serve --port 0 --json-logs`."""
    line = server.stderr.readline()
    assert line.startswith("{"), line
    return json.loads(line)["message"].rpartition(" ")[2]


def sign_in(client):
    token = client.post("/api/reader/session", json=READER).json()["token"]
    client.headers["Authorization"] = f"Bearer {token}"
