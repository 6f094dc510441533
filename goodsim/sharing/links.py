"""Write and read the query of a link. docs/teaching.md describes the format."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from types import UnionType
from typing import Any
from urllib.parse import urlencode

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings, flat_values
from goodsim.experiment.split import labels_of
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.parameters import is_param_name
from goodsim.sharing import control_ranges
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Bundled, Choice, OwnTable, Source, Upload

# Version 2 adds the penalty, the method, the rivals and their parameters.
FORMAT_VERSION = 2
# Four characters each. Many more, and mail programs and proxies cut the address.
MAX_LINKED_POINTS = 1000
LONGEST_VALUE = 200
# The keys that say what each page is looking at. The page checks their values.
VIEW_KEYS = {
    "Explore": ("watch",),
    "Lessons": ("lesson", "step", "answer", "moved"),
    "Compare": ("map",),
    "Tune": ("across", "up", "colouring", "alone"),
    "Theory": ("section", "row"),
    "Study": ("protocol", "source", "splits"),
}
PRESENTATION_KEYS = ("present", "views")
# How a file was read, with each option's type in JSON. An option is a field of an `Upload` or of
# its `reading`, and has its default in a link that leaves it out.
READING_OPTIONS: dict[str, type | UnionType] = {
    "header": bool | None,
    "separator": str | None,
    "decimal": str | None,
    "sheet": str | None,
    "types": dict,
    "encoding": str | None,
    "missing": list | None,
    "percent": str | None,
    "merge_labels": bool | None,
    "groups": str | None,
    "order": str | None,
    "day_first": bool | None,
    "show": str | None,
    "image_shape": list | None,
    "label": str | None,
    "threshold": float | None,
}
_WORDS = {"none": None, "true": True, "false": False}


@dataclass(frozen=True)
class AwaitedFile:
    """A file that a link names but cannot hold, with the settings that wait for it."""

    name: str
    digest: str
    reading: str
    values: dict[str, Any]  # the settings
    drawing: str = ""  # the digest of a large drawing, which its own browser may still have


@dataclass
class Link:
    """A query as it was read: a choice, or else the file that it waits for."""

    choice: Choice | None = None
    awaited: AwaitedFile | None = None
    notices: list[str] = field(default_factory=list)


def fits_in_address(source: Source) -> bool:
    is_small_drawing = isinstance(source, Drawing) and len(source.points) <= MAX_LINKED_POINTS
    return isinstance(source, Bundled) or is_small_drawing


def reading_of(upload: Upload) -> str:
    """Write an upload's reading options as JSON."""
    options = vars(upload) | vars(upload.reading)
    # The newest are left out unless given, so that an older pin's text is still the same.
    newest = ("percent", "merge_labels", "groups", "order", "day_first", "show", "image_shape")
    unset = [name for name in newest if options[name] is None]
    return json.dumps({name: options[name] for name in READING_OPTIONS if name not in unset})


def with_reading(upload: Upload, reading: str) -> Upload:
    """Give an upload the options that `reading_of` wrote. If any is invalid, it is unchanged."""
    plain = Upload(upload.name, upload.content, upload.is_pasted)
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        options = json.loads(reading)
        if all(isinstance(value, READING_OPTIONS[name]) for name, value in options.items()):
            given = {name: options.pop(name) for name in options.keys() & vars(plain.reading)}
            return replace(plain, reading=replace(plain.reading, **given), **options)
    return upload


def query_string(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=",:")


def without_views(query: Mapping[str, str]) -> dict[str, str]:
    """Keep the part of a query that names the data and the settings."""
    views = {*PRESENTATION_KEYS, *chain(*VIEW_KEYS.values())}
    return {name: text for name, text in query.items() if name not in views}


def encode(choice: Choice, catalog: Catalog = BUILT_IN, *, whole: bool = False) -> dict[str, str]:
    """Write the query. Every setting is spelled out, so that a new default changes no link.

    With `whole`, it holds a drawing's points even if they are too many for an address.
    """
    source = choice.source
    is_included = whole or fits_in_address(source)
    key = source.key if is_included else OwnTable.key
    query: dict[str, Any] = {"v": FORMAT_VERSION, "dataset": key}
    query |= {f"data_{name}": value for name, value in source.options.items()}
    settings, own = choice.settings, [method.name for method in catalog.own]
    query |= {name: value for name, value in vars(settings).items() if name != "params"}
    query["positive_class"] = settings.positive_class or ""
    query["rivals"] = ",".join([*settings.rivals, *own])
    values = flat_values(settings, catalog)
    for method in catalog.compared([settings.method, *settings.rivals]):
        query |= {each.name: values[each.name] for each in method.parameters if each.is_in_params}
    query |= settings.params
    if isinstance(source, OwnTable):
        upload = source.upload
        query |= {"file": upload.name, "digest": upload.digest, "reading": reading_of(upload)}
    elif isinstance(source, Drawing) and is_included:
        query["points"] = source.packed()
    elif isinstance(source, Drawing):
        query |= {"file": "table.csv", "drawing": source.digest}
    return {name: it if isinstance(it, str) else str(it).lower() for name, it in query.items()}


def _parse_value(name: str, text: str) -> Any:
    if name == "positive_class":
        return text or None
    text = text[:LONGEST_VALUE]
    if name == "rivals":
        return list(filter(None, text.split(",")))
    if is_param_name(name) or isinstance(getattr(Settings, name, None), str):
        return text
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return _WORDS.get(text, text)


def decode(query: Mapping[str, str], fallback: Bundled, catalog: Catalog = BUILT_IN) -> Link:
    """Read a query. Nothing in it is a path or code, or beyond what the controls offer."""
    if not (rest := without_views(query)):
        return Link()
    notices = []
    if rest.pop("v", "1") not in map(str, range(1, FORMAT_VERSION + 1)):
        notices.append(
            f"The link is not of a version up to {FORMAT_VERSION}, which this goodsim reads, so "
            "it may show something else. Upgrade goodsim."
        )
    key, points = rest.pop("dataset", fallback.key).lower(), rest.pop("points", "")
    file, digest, reading, drawing = (
        rest.pop(name, "") for name in ("file", "digest", "reading", "drawing")
    )
    given = [name for name in control_ranges.OPTIONS if f"data_{name}" in rest]
    options = {name: rest.pop(f"data_{name}") for name in given}
    known = set(control_ranges.SETTINGS) - {"params"}
    names = [name for name in rest if name in known or is_param_name(name)]
    values = {name[:LONGEST_VALUE]: _parse_value(name, rest.pop(name)) for name in names}
    if rest:
        notices.append(f"There is no setting {next(iter(rest))[:40]!r}, so it was ignored.")
    if key == OwnTable.key:
        # A link from before this setting meant its default, and the file may open on another.
        values.setdefault("attribute_scaling", Settings.attribute_scaling)
        awaited = AwaitedFile(file[:LONGEST_VALUE], digest, reading, values, drawing)
        return Link(None, awaited, notices)
    source: Source = fallback
    try:
        source = Drawing.unpacked(points) if key == Drawing.key else _bundled(key, options, notices)
    except DataError as error:
        notices.append(f"{error} This is {fallback.title} instead.")
    choice, refused = with_allowed_values(source, source.opening, values, catalog)
    return Link(choice, None, notices + refused)


def _bundled(key: str, texts: dict[str, str], notices: list[str]) -> Bundled:
    if key not in CATALOG:
        raise DataError(f"There is no dataset {key[:40]!r}.")
    options = dict(CATALOG[key].options)
    for name, text in texts.items():
        value, rule = _parse_value(name, text), control_ranges.OPTIONS[name]
        if name not in options:
            notices.append(f"{CATALOG[key].title} has no option data_{name}.")
        elif rule.accepts(value):
            options[name] = control_ranges.as_control_type(name, value)
        else:
            notices.append(f"data_{name} must be {rule.wanted}. It is {options[name]} instead.")
    return Bundled(key, options)


def with_allowed_values(
    source: Source, start: Settings, values: Mapping[str, Any], catalog: Catalog = BUILT_IN
) -> tuple[Choice, list[str]]:
    """Apply to `start` the values that the controls allow, with a notice for each of the rest."""
    settings, notices = control_ranges.with_settings(start, values, catalog)
    if settings.positive_class is not None:
        try:
            labels_of(source.dataset).viewed_with(settings.positive_class, None)
        except DataError:
            name = settings.positive_class[:40]
            notices.append(f"{source.title} has no class {name!r}, so its usual one is shown.")
            settings = settings.replace(positive_class=None)
    return Choice(source, settings), notices
