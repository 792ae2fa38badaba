"""Tells a crawl that a live process is running from one whose process was killed.

The operating system, or PostgreSQL, drops a lock the moment that its holder dies, so the same
command can go on at once, with no heartbeat to wait out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text

from crawler.catalog.failures import CatalogError
from crawler.catalog.store import Catalog

_CRAWLS = 0x46534354  # sets our advisory locks apart from other programs'
_PATIENCE = 2.0  # `is_running` holds a file's lock for an instant


@contextmanager
def running(catalog: Catalog, crawl_id: int) -> Iterator[None]:
    """Hold the crawl for this process."""
    busy = CatalogError(f"Crawl {crawl_id} is running in another process.")
    if catalog.engine.dialect.name == "sqlite":
        lock = _file_lock(catalog, crawl_id)
        try:
            lock.acquire(timeout=_PATIENCE)
        except Timeout:
            raise busy from None
        except OSError as error:
            raise CatalogError(f"Cannot write {lock.lock_file}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)
        return
    with catalog.writing() as connection:  # a transaction that writes nothing holds back no vacuum
        taking = text(f"SELECT pg_try_advisory_xact_lock({_CRAWLS}, {crawl_id:d})")
        if not connection.scalar(taking):
            raise busy
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        yield


def is_running(catalog: Catalog, connection: Connection, crawl_id: int) -> bool:
    if connection.dialect.name == "sqlite":
        lock = _file_lock(catalog, crawl_id)
        try:
            if Path(lock.lock_file).exists():
                with lock.acquire(blocking=False):
                    pass
        except Timeout:
            return True
        return False
    held = text(
        "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database"
        " WHERE locktype = 'advisory' AND datname = current_database()"
        f" AND classid = {_CRAWLS} AND objid = {crawl_id:d}"
    )
    return bool(connection.scalar(held))


def check_held(catalog: Catalog, crawl_id: int) -> None:
    """PostgreSQL drops the lock with its connection, though other connections may carry on."""
    if catalog.engine.name != "sqlite":
        with catalog.reading() as connection:
            if not is_running(catalog, connection, crawl_id):
                raise CatalogError(
                    f"The connection to {catalog.url} was lost. Run it again to go on."
                )


def _file_lock(catalog: Catalog, crawl_id: int) -> FileLock:
    database = Path(str(catalog.engine.url.database)).resolve()
    return FileLock(f"{database}-crawl{crawl_id}.lock", thread_local=False)
