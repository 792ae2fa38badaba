"""A user's program, written for release 0.1: find a shop's book search, and ask it in three ways.

It uses only what that release's manual promised. Do not change it to suit later code.
"""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
from mcp import Client, StdioServerParameters

from crawler import FormscoutError, InputError, crawl, read_forms, search

FORMSCOUT = str(Path(sys.executable).with_name("formscout"))
CATALOG = "shop.db"
OPTIONS = ["--db", CATALOG, "--delay", "0"]


def find_form(shop):
    summary = crawl("books", [shop], db=CATALOG, delay=0, max_pages=20, seed_sites_only=True)
    print("crawl:", summary["state"], summary["forms"])
    (form,) = search("writer", topic="books", attributes=["isbn"], db=CATALOG)
    print("search:", form["page_url"], form["request"]["method"], form["queryable"])
    (read,) = read_forms(form["page_url"], delay=0)
    print("read_forms:", read["searchable"], *(each["name"] for each in read["attributes"]))
    try:
        crawl("no-such-topic", db=CATALOG)
    except FormscoutError as error:
        print("bad input:", isinstance(error, InputError))
    return form["id"]


def ask_by_command(form_id):
    def run(*arguments):
        return subprocess.run([FORMSCOUT, *arguments, *OPTIONS], capture_output=True, text=True)

    done = run("query", "--form", str(form_id), "author=Eliot", "--json")
    print(
        "query:", done.returncode, *(json.loads(row)["title"] for row in done.stdout.splitlines())
    )
    print("no such form:", run("query", "--form", "999", "author=Eliot").returncode)
    failed = run("crawl", "books", "--seed", "http://closed.test/", "--seed-sites-only")
    print("closed site:", failed.returncode)


def ask_by_rest(form_id):
    command = [FORMSCOUT, "serve", "--port", "0", "--json-logs", *OPTIONS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stderr.readline())["message"].split()[-1]
            api = httpx.Client(base_url=f"{url}/api", trust_env=False, timeout=120)
            page = api.get("/forms", params={"topic": "books", "limit": 1}).json()
            print("pages:", page["total"], api.get(url + page["next"]).json()["next"])
            body = {"criteria": {"author": "Austen"}, "max_records": 2}
            answer = api.post(f"/forms/{form_id}/query", json=body).json()
            print("rest:", [r["title"] for r in answer["records"]], answer["sources"][0]["more"])
            missing = api.get("/forms/999")
            print("not found:", missing.status_code, "detail" in missing.json())
        finally:
            server.send_signal(signal.SIGINT)


async def ask_by_mcp():
    server = StdioServerParameters(command=FORMSCOUT, args=["mcp", *OPTIONS], env=dict(os.environ))
    async with Client(server) as agent:
        found = await agent.call_tool("find_forms", {"attributes": ["author"]})
        (form,) = found.structured_content["forms"]
        arguments = {"id": form["id"], "criteria": {"author": "Dickens"}}
        answer = await agent.call_tool("query_form", arguments)
    print("mcp:", *(record["title"] for record in answer.structured_content["records"]))


if __name__ == "__main__":
    found_id = find_form(sys.argv[1])
    ask_by_command(found_id)
    ask_by_rest(found_id)
    asyncio.run(ask_by_mcp())
