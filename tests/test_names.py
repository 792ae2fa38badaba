import ast
from collections import defaultdict
from pathlib import Path

import crawler


def test_no_two_classes_share_a_name():
    package = Path(crawler.__file__).parent
    places = defaultdict(list)
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(path.relative_to(package).as_posix())
    assert "Settings" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
