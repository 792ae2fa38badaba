import subprocess
import sys

from tests.compatibility.interface import RELEASE
from tests.compatibility.sites import bookshop

PRINTED = """\
crawl: finished 2
search: http://books.test/advanced GET True
read_forms: True author title isbn
bad input: True
query: 0 Middlemarch
no such form: 2
closed site: 1
pages: 2 None
rest: ['Emma', 'Persuasion'] True
not found: 404 True
mcp: Bleak House
"""


def test_a_program_written_for_the_release_still_works(internet):
    """It starts the installed executable, so it also covers each front's own imports."""
    internet.pages |= bookshop()
    internet.pages["http://closed.test/robots.txt"] = "User-agent: *\nDisallow: /"
    command = [sys.executable, RELEASE / "client.py", "http://books.test/"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, PRINTED), done.stderr
