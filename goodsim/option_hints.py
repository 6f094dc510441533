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


_ENCODINGS = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "gb18030": "GBK (simplified Chinese)",
    "big5hkscs": "Big5 (traditional Chinese)",
    "cp932": "Shift-JIS (Japanese)",
    "euc_jis_2004": "EUC-JP (Japanese)",
    "cp949": "EUC-KR (Korean)",
    "iso8859-2": "ISO-8859-2 (Central European)",
    "koi8-r": "KOI8-R (Cyrillic)",
    "cp866": "DOS-866 (Cyrillic)",
    "cp850": "DOS-850 (Western)",
    "mac-roman": "Mac Roman (Western)",
}
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
_PERCENTAGES = {"fraction": "fractions", "points": "points"}
_MERGING = {True: "one class", False: "two classes"}
OPTIONS = {
    "header": Option("--header", "Header", {True: "there is one", False: "none"}),
    "separator": Option("--separator", "Separator", _SEPARATORS),
    "decimal": Option("--decimal", "Decimal mark", {".": "point", ",": "comma"}),
    "sheet": Option("--sheet", "Sheet"),
    "encoding": Option("--encoding", "Encoding", _ENCODINGS),
    "percent": Option("--percent", "Percentages with no sign", _PERCENTAGES),
    "merge_labels": Option("--merge-labels", "Labels like Yes and yes", _MERGING),
    "missing": Option("--missing", "Cells that mean a gap", {(): "only blanks"}),
    "label": Option("--label", "Label"),
    "threshold": Option("--threshold", "Cut it into two classes at"),
    "groups": Option("--groups", "Groups, kept together"),
    "order": Option("--order", "Order in time"),
    "day_first": Option("--day-first", "01/02 starts with", {True: "the day", False: "the month"}),
    "show": Option("--show", "Show each row as"),
    "image_shape": Option("--image-shape", "The columns are pixels of"),
    "types": Option("--type", "Read that column as"),
}


def set_option(name: str, value: Any = None) -> str:
    """Words such as "set decimal to ','", for the front end in use. None names no value."""
    option = OPTIONS[name]
    values = list(value) if isinstance(value, list | tuple) else [value]
    values = list(value.values()) if isinstance(value, dict) else values
    if front_end.get() == PAGE:
        shown = [f"“{option.choices.get(each, each)}”" for each in values or [()]]
        return f"set “{option.control}”" + ("" if value is None else f" to {' and '.join(shown)}")
    if front_end.get() == PYTHON:
        return f"set {name}" if value is None else f"set {name} to {value!r}"
    return f"give {as_flag(name, value)}"


def as_flag(name: str, value: Any = None) -> str:
    """An option as it is typed in a shell. None names no value."""
    flag = OPTIONS[name].flag
    if value is None or isinstance(value, bool):
        return flag.replace("--", "--no-") if value is False else flag
    if name == "image_shape":
        return f"{flag} {'x'.join(map(str, value))}"
    if isinstance(value, dict):
        value = [f"{column}={kind}" for column, kind in value.items()]
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{flag} {_quoted(str(each))}" for each in values or [""])


def _quoted(value: str) -> str:
    """As a shell needs it. A lone mark is quoted too, or it would pass for the sentence's own."""
    return f"'{value}'" if value in (".", ",") else shlex.quote(value)


def by_front_end(*, python: str, command_line: str | None = None, page: str | None = None) -> str:
    """The wording for the front end in use. Python's stands in for one that is not given."""
    return {COMMAND_LINE: command_line, PAGE: page}.get(front_end.get()) or python
