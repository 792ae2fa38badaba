"""Failures that are reported in one sentence, with no traceback."""


class FormscoutError(Exception):
    """A job could not be done. The command line exits with 1."""


class InputError(FormscoutError):
    """The user's input is wrong, and the message says how. The command line exits with 2."""


class NotFoundError(InputError):
    """The user named a form, crawl or other stored thing that does not exist."""


class FetchError(FormscoutError):
    """A page could not be fetched. `kind` is the short name that such failures are counted by."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class TransientError(FetchError):
    """The network or the server failed in a way that a second try may not meet."""


class UnreachableError(TransientError):
    """No connection was made. `refused`: the host, or something on the way, said no."""

    def __init__(self, kind: str, message: str, *, refused: bool = False) -> None:
        super().__init__(kind, message)
        self.refused = refused


class RefusedError(FetchError):
    """One of our own rules or limits forbids the fetch."""
