import errno
from pathlib import Path

import pytest

from crawler.errors import FormscoutError, InputError
from crawler.operations.export import save


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(OSError(errno.ENOSPC, "No space"), FormscoutError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_whole_and_nothing_else(tmp_path, failure, seen):
    def pieces():
        yield "new" * 100_000
        raise failure

    Path("out").write_text("old")
    with pytest.raises(seen):
        save(Path("out"), pieces())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_a_link_and_the_permissions_outlast_the_new_content():
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    save(Path("link"), ["new"])
    assert (Path("real").read_text(), Path("real").stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(("path", "message"), [(".", "is a folder"), ("no/out", "no folder no")])
def test_a_path_that_cannot_be_a_file_is_bad_input(path, message):
    with pytest.raises(InputError, match=message):
        save(Path(path), [])
