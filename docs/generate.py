"""Write the reference pages that are made from the code. `make docs` runs this."""

from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from crawler.cli import app
from crawler.settings import TABLE, flag, variable

_MADE = "<!-- Made by `make docs`. Change the code, not this file. -->"
_SETTING_FLAGS = {flag(name) for name in TABLE}


def _commands(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(inner, f"{name} {word}".strip())


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _is_setting(parameter: Any) -> bool:
    return getattr(parameter, "rich_help_panel", None) == "Settings"


def _choices(annotation: Any) -> list[str]:
    if isinstance(annotation, EnumType):
        return [member.value for member in annotation]
    return list(get_args(annotation)) if get_origin(annotation) is Literal else []


def _row(parameter: Any) -> str:
    text = _cell(parameter.help or "")
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name).upper()
        name += "..." if parameter.nargs == -1 and not name.endswith("...") else ""
    else:
        value = "" if parameter.is_flag else f" {(parameter.metavar or parameter.name).upper()}"
        name = ", ".join([*parameter.opts, *parameter.secondary_opts]) + value
    if choices := _choices(parameter.type_descriptor.annotation):
        text += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
    if parameter.default and parameter.default is not True:
        text += f" Default: `{parameter.default}`."
    return f"| `{_cell(name)}` | {text.strip()} |"


def commands_page() -> str:
    lines = [
        f"# Commands\n\n{_MADE}\n",
        "Results go to standard output, and progress and logs to standard error. `--json` prints",
        "JSON Lines. The exit code is 0 for success, 1 for a failed job, 2 for bad usage or input,",
        "and 130 for a crawl that was stopped and can be continued.",
    ]
    for name, command in _commands(get_command(app), ""):
        lines += [f"\n## {name}\n", command.help.strip()]
        if own := [_row(p) for p in command.params if not _is_setting(p)]:
            lines += ["\n| Argument | Meaning |\n|---|---|", *own]
        if settings := [f"`{p.opts[0]}`" for p in command.params if _is_setting(p)]:
            lines.append(f"\n[Settings](settings.md): {', '.join(settings)}.")
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    commands = [command for _, command in _commands(get_command(app), "")]
    flags = {p.opts[0] for command in commands for p in command.params} & _SETTING_FLAGS
    lines = [
        f"# Settings\n\n{_MADE}\n",
        "A flag wins over its variable, and that over the default. [Commands](commands.md) lists",
        "the flags that each command takes. A list is written with commas. Settings marked secret",
        "are never stored with a crawl or a schedule: each process reads its own.\n",
        "| Variable | Flag | Default | Meaning |\n|---|---|---|---|",
    ]
    for name, setting in TABLE.items():
        default = "off" if setting.default is False else f"`{setting.default}`"
        cells = (
            f"`{variable(name)}`",
            f"`{flag(name)}`" if flag(name) in flags else "",
            "" if setting.default in ("", ()) else default,
            _cell(setting.metadata["description"]) + ("" if setting.repr else " Secret."),
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": commands_page, "settings.md": settings_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        Path(__file__).with_name(page).write_text(write(), encoding="utf-8")
