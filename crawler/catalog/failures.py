"""Database errors, as messages that say what to do."""

from sqlalchemy.exc import SQLAlchemyError

from crawler.errors import FormscoutError, InputError


class CatalogError(FormscoutError):
    """The catalog could not be opened, read or written. What it held before is unharmed."""


class NoCatalogError(CatalogError, InputError):
    """The address names no catalog."""


_FULL = "cannot be written: the disk is full. Free some space and run the command again"
_LOCKED = "is locked by another program. Run the command again when that has finished"
_READ_ONLY = "cannot be written: it is read-only"

# By SQLite's primary result code or PostgreSQL's SQLSTATE.
_CAUSES = {
    "SQLITE_FULL": _FULL,
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_IOERR": "met a disk error. Check that the disk is not full, and run the command again",
    "SQLITE_CANTOPEN": "cannot be opened. Check its path and its permissions",
    "SQLITE_CORRUPT": "is damaged. Restore it from a backup",
    "53100": _FULL,
    "55P03": _LOCKED,
    "25006": _READ_ONLY,
}


def not_a_catalog(url: str) -> NoCatalogError:
    return NoCatalogError(f"{url} is not a Formscout catalog. It was left as it is.")


def explain(error: Exception, url: str) -> CatalogError:
    cause = getattr(error, "orig", None) or error
    sqlite_code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
    code = sqlite_code or getattr(cause, "sqlstate", None) or ""
    if code == "SQLITE_NOTADB":
        return not_a_catalog(url)
    if code in _CAUSES:
        return CatalogError(f"The catalog at {url} {_CAUSES[code]}.")
    detail = str(cause).partition("\n")[0].rstrip(".")
    if isinstance(error, SQLAlchemyError) and getattr(error, "connection_invalidated", False):
        return CatalogError(f"The connection to the catalog at {url} was lost: {detail}.")
    return CatalogError(f"The catalog at {url} cannot be used: {detail}.")
