"""Logs on standard error, as plain lines or as JSON Lines."""

import json
import logging
import sys
from datetime import UTC, datetime

from crawler.text import CONTROLS


class _LogHandler(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        message, level = self.format(record), record.levelname.lower()
        if self._as_json:
            row = {"time": time, "level": level, "logger": record.name, "message": message}
            line = json.dumps(row)
        else:
            line = CONTROLS.sub("\ufffd", f"{time} {level}: {message}")
        # Looked up at each call, because a live progress display replaces the stream.
        print(line, file=sys.stderr, flush=True)


def set_up_logs(*, as_json: bool = False, verbose: bool = False) -> None:
    """Warnings and worse, and with `verbose` our own notes too."""
    logging.basicConfig(handlers=[_LogHandler(as_json)], format="%(message)s", force=True)
    logging.getLogger("crawler").setLevel(logging.INFO if verbose else logging.WARNING)
