"""A crawl's own stalls must not reach its downloads."""

import asyncio
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from crawler.spiders.threads import off_loop, on_loop
from tests.support.sites import link, page, search_form


def test_a_locked_catalog_delays_a_crawl_and_times_out_no_page(serve, crawl):
    first = threading.Lock()

    def hold_lock():
        with closing(sqlite3.connect("formscout.db", timeout=30)) as catalog:
            catalog.execute("BEGIN IMMEDIATE")
            time.sleep(4.5)

    def room(hit):
        if first.acquire(blocking=False):
            threading.Thread(target=hold_lock).start()
        time.sleep(1.2 if hit.headers["Host"].endswith(str(webs[0].server_port)) else 0.7)
        return page(hit.url, search_form("Author", hit.url[1:], action=f"/in{hit.url}"))

    rooms = {"/maps": room, "/prints": room}
    webs = [serve({"/": page("Home", *map(link, rooms)), **rooms}) for _ in range(3)]
    crawled = crawl("any", *(web.url for web in webs), download_timeout=2.5)
    assert (crawled.status.forms, "timeout" in crawled.errors) == (6, False)


def test_steps_run_on_one_thread_and_waits_on_the_loop():
    async def name():
        return threading.current_thread().name

    async def work():
        with pytest.raises(ValueError, match="loop"):
            await on_loop(asyncio.to_thread, int, "loop")
        return await name(), await on_loop(name)

    async def main():
        return await asyncio.gather(off_loop(work), off_loop(work)), await name()

    (one, other), loop_thread = asyncio.run(main())
    assert one == other and one[0] != loop_thread == one[1]


def test_a_cancelled_step_ends_and_the_work_then_cleans_up():
    began, release, log = threading.Event(), threading.Event(), []

    async def work():
        try:
            began.set()
            release.wait(30)
            log.append("step")
            await on_loop(asyncio.sleep, 30)
            log.append("went on")
        finally:
            await on_loop(asyncio.sleep, 0)
            log.append("cleaned up")

    async def main():
        task = asyncio.create_task(off_loop(work))
        await asyncio.to_thread(began.wait, 30)
        task.cancel()
        await asyncio.sleep(0)
        release.set()
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(main())
    assert log == ["step", "cleaned up"]
