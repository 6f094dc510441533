"""How a message tells the user to overrule a guess: by an argument, a flag or a page's control."""

import shlex
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

PYTHON, COMMAND_LINE, PAGE = "python", "command line", "page"

# Set by the command line and by each page. Each visitor's thread has its own.
front_end: ContextVar[str] = ContextVar("front end", default=PYTHON)


@dataclass(frozen=True)
class Option:
    """What one of `read_dataset`'s arguments is called outside Python."""

    flag: str
    control: str
    choices: dict[Any, str] = field(default_factory=dict)  # as the control shows its values


OPTIONS = {
    "header": Option("--header", "Header", {True: "there is one", False: "none"}),
    "separator": Option(
        "--separator",
        "Separator",
        {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"},
    ),
    "decimal": Option("--decimal", "Decimal mark", {".": "point", ",": "comma"}),
    "sheet": Option("--sheet", "Sheet"),
    "encoding": Option("--encoding", "Encoding"),
    "missing": Option("--missing", "Cells that mean a gap", {(): "only blanks"}),
    "label": Option("--label", "Label"),
    "threshold": Option("--threshold", "Cut it into two classes at"),
    "types": Option("--type", "Read that column as"),
}


def set_option(name: str, value: Any = None) -> str:
    """Words such as "set decimal to ','", for the front end in use. None names no value."""
    option = OPTIONS[name]
    values = list(value) if isinstance(value, list | tuple) else [value]
    if front_end.get() == PAGE:
        shown = [f"“{option.choices.get(each, each)}”" for each in values or [()]]
        return f"set “{option.control}”" + ("" if value is None else f" to {' and '.join(shown)}")
    if front_end.get() == PYTHON:
        return f"set {name}" if value is None else f"set {name} to {value!r}"
    if value is False:
        return f"give --no-{option.flag.removeprefix('--')}"
    if value is None or value is True:
        return f"give {option.flag}"
    return "give " + " ".join(f"{option.flag} {_quoted(str(each))}" for each in values or [""])


def _quoted(value: str) -> str:
    """As a shell needs it. A lone mark is quoted too, or it would pass for the sentence's own."""
    return f"'{value}'" if value in (".", ",") else shlex.quote(value)


def by_front_end(*, python: str, command_line: str | None = None, page: str | None = None) -> str:
    """The wording for the front end in use. Python's stands in for one that is not given."""
    return {COMMAND_LINE: command_line, PAGE: page}.get(front_end.get()) or python
