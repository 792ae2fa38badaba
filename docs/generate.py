"""Write the reference pages that are made from the code. `make docs` runs this."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from crawler.cli import app
from crawler.settings import TABLE, flag, variable

_MADE = "<!-- Made by `make docs`. Change the code, not this file. -->"


def _commands(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(inner, f"{name} {word}".strip())


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _is_setting(parameter: Any) -> bool:
    return getattr(parameter, "rich_help_panel", None) == "Settings"


def _usage(parameter: Any) -> str:
    value = (parameter.metavar or parameter.name).upper()
    if parameter.param_type_name == "argument":
        usage = value.strip("[].") + ("..." if parameter.nargs == -1 else "")
    elif parameter.is_flag:
        usage = "/".join([parameter.opts[0], *parameter.secondary_opts])
    else:
        usage = f"{parameter.opts[0]} {value}"
    return usage if parameter.required else f"[{usage}]"


def commands_page() -> str:
    lines = [
        f"# Commands\n\n{_MADE}\n",
        "`formscout COMMAND --help` explains each argument, and lists the [settings](settings.md)",
        "that the command takes. Results go to standard output, and progress to standard error.",
        "`--json` prints JSON Lines. The exit code is 0 for success, 1 for a failed job, 2 for bad",
        "usage or input, and 130 for a crawl that was stopped and can be continued.\n",
    ]
    for name, command in _commands(get_command(app), ""):
        usage = " ".join([name, *(_usage(p) for p in command.params if not _is_setting(p))])
        summary = " ".join(command.help.strip().split("\n\n")[0].split())
        lines.append(f"- `{usage}`<br>{summary}")
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    commands = [command for _, command in _commands(get_command(app), "")]
    flags = {p.opts[0] for command in commands for p in command.params if _is_setting(p)}
    lines = [
        f"# Settings\n\n{_MADE}\n",
        "Each flag has a variable, which it overrides: `--max-pages` has `FORMSCOUT_MAX_PAGES`.",
        "Settings that are listed by their variable have no flag. Write lists with commas.",
        "Secrets are never stored with a crawl or a schedule, so each process needs its own.\n",
        "| Setting | Default | Meaning |\n|---|---|---|",
    ]
    for name, setting in TABLE.items():
        default = "off" if setting.default is False else f"`{setting.default}`"
        cells = (
            f"`{flag(name) if flag(name) in flags else variable(name)}`",
            "" if setting.default in ("", ()) else default,
            _cell(setting.metadata["description"]) + ("" if setting.repr else " Secret."),
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": commands_page, "settings.md": settings_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        Path(__file__).with_name(page).write_text(write(), encoding="utf-8")
