"""The one place where the core imports add-ons. A part is imported only when it is asked for."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from crawler import addons


@cache
def addons_with(part: str) -> dict[str, str]:
    """The name and package of each add-on that has a module or folder called `part`."""
    packages = {name: f"{addons.__name__}.{name}" for name in addons.ADDONS}
    return {name: package for name, package in packages.items() if find_spec(f"{package}.{part}")}


def load_parts(part: str, settings: object = None) -> list[ModuleType]:
    """That module of each add-on, except those that `settings` turns off."""
    return [
        import_module(f"{package}.{part}")
        for name, package in addons_with(part).items()
        if getattr(settings, name, True)
    ]
