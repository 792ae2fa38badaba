"""Failures that are reported in one sentence, with no traceback."""


class FormscoutError(Exception):
    """A job could not be done. The command line exits with 1."""


class InputError(FormscoutError):
    """The user's input is wrong, and the message says how. The command line exits with 2."""


class NotFoundError(InputError):
    """The user named a form, crawl or other stored thing that does not exist."""
