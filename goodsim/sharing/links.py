"""A choice as the query of an address. docs/teaching.md describes the format."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import urlencode

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings, flat_values
from goodsim.experiment.split import labels_of
from goodsim.io.reading.table import Overrides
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
# These say what to look at, and are the pages' own business.
VIEW_KEYS = (
    *("present", "views", "watch", "map", "section", "row"),
    *("lesson", "step", "answer", "moved"),
    *("across", "up", "colouring", "alone"),
    *("protocol", "source", "splits"),
)
_WORDS = {"none": None, "true": True, "false": False}


@dataclass(frozen=True)
class AwaitedFile:
    """What a link says of a file that it cannot carry."""

    name: str
    digest: str
    reading: str
    values: dict[str, Any]  # the settings
    drawing: str = ""  # the digest of a large drawing, which its own browser may still have

    def answered(self, upload: Upload) -> Upload:
        """The upload, read as its sender read it. Answers that make no sense are left out."""
        try:
            reading = json.loads(self.reading)
            label, threshold = reading.pop("label"), reading.pop("threshold")
            overrides = Overrides(**reading)
            is_text = all(isinstance(name, str | None) for name in (label, overrides.sheet))
            if is_text and isinstance(threshold, float | None):
                return Upload(
                    upload.name, upload.content, upload.is_pasted, overrides, label, threshold
                )
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        return upload


@dataclass
class Link:
    choice: Choice | None = None
    awaited: AwaitedFile | None = None
    notices: list[str] = field(default_factory=list)


def travels(source: Source) -> bool:
    return isinstance(source, Bundled) or (
        isinstance(source, Drawing) and len(source.points) <= MAX_LINKED_POINTS
    )


def digest_of(drawing: Drawing) -> str:
    return hashlib.sha256(drawing.packed().encode()).hexdigest()[:16]


def reading_of(upload: Upload) -> str:
    answers = {"label": upload.label, "threshold": upload.threshold}
    return json.dumps(asdict(upload.overrides) | answers)


def written(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=",:")


def encode(choice: Choice, catalog: Catalog = BUILT_IN, *, whole: bool = False) -> dict[str, str]:
    """Write the query. Every setting is spelled out, so that a new default changes no link.

    A `whole` one is not for an address, and has a drawing's points however many they are.
    """
    source = choice.source
    is_carried = whole or travels(source)
    query: dict[str, Any] = {
        "v": FORMAT_VERSION,
        "dataset": source.key if is_carried else OwnTable.key,
    }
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
    elif isinstance(source, Drawing) and is_carried:
        query["points"] = source.packed()
    elif isinstance(source, Drawing):
        query |= {"file": "table.csv", "drawing": digest_of(source)}
    return {
        name: value if isinstance(value, str) else str(value).lower()
        for name, value in query.items()
    }


def _value(name: str, text: str) -> Any:
    if name == "positive_class":
        return text or None
    text = text[:LONGEST_VALUE]
    if name == "rivals":
        return list(filter(None, text.split(",")))
    if is_param_name(name) or isinstance(getattr(Settings, name, None), str):
        return text
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return _WORDS.get(text, text)


def decode(query: Mapping[str, str], fallback: Bundled, catalog: Catalog = BUILT_IN) -> Link:
    """Read a query. Nothing in it is a path or code, or beyond what the controls offer."""
    link, rest = Link(), {name: text for name, text in query.items() if name not in VIEW_KEYS}
    if not rest:
        return link
    if rest.pop("v", "1") not in map(str, range(1, FORMAT_VERSION + 1)):
        link.notices.append(
            f"The link is not of a version up to {FORMAT_VERSION}, which this goodsim reads, so "
            "it may show something else. Upgrade goodsim."
        )
    key, points = rest.pop("dataset", fallback.key).lower(), rest.pop("points", "")
    file = [rest.pop(name, "") for name in ("file", "digest", "reading", "drawing")]
    options = {
        name: rest.pop(f"data_{name}") for name in control_ranges.OPTIONS if f"data_{name}" in rest
    }
    names = [
        name
        for name in rest
        if name != "params" and (name in control_ranges.SETTINGS or is_param_name(name))
    ]
    values = {name[:LONGEST_VALUE]: _value(name, rest.pop(name)) for name in names}
    if rest:
        link.notices.append(f"There is no setting {next(iter(rest))[:40]!r}, so it was ignored.")
    if key == OwnTable.key:
        # A link from before this setting meant its default, and the file may open on another.
        values.setdefault("attribute_scaling", Settings.attribute_scaling)
        link.awaited = AwaitedFile(file[0][:LONGEST_VALUE], file[1], file[2], values, file[3])
        return link
    source: Source = fallback
    try:
        source = Drawing.unpacked(points) if key == Drawing.key else _bundled(key, options, link)
    except DataError as error:
        link.notices.append(f"{error} This is {fallback.title} instead.")
    link.choice, notices = settled(source, source.opening, values, catalog)
    link.notices += notices
    return link


def _bundled(key: str, texts: dict[str, str], link: Link) -> Bundled:
    if key not in CATALOG:
        raise DataError(f"There is no dataset {key[:40]!r}.")
    options = dict(CATALOG[key].options)
    for name, text in texts.items():
        value, rule = _value(name, text), control_ranges.OPTIONS[name]
        if name not in options:
            link.notices.append(f"{CATALOG[key].title} has no option data_{name}.")
        elif rule.accepts(value):
            options[name] = control_ranges.typed(name, value)
        else:
            link.notices.append(
                f"data_{name} must be {rule.wanted}. It is {options[name]} instead."
            )
    return Bundled(key, options)


def settled(
    source: Source, start: Settings, values: Mapping[str, Any], catalog: Catalog = BUILT_IN
) -> tuple[Choice, list[str]]:
    """The choice with those values that the controls offer, and notices of the rest."""
    settings, notices = control_ranges.with_settings(start, values, catalog)
    if settings.positive_class is not None:
        try:
            labels_of(source.dataset).viewed_with(settings.positive_class, None)
        except DataError:
            name = settings.positive_class[:40]
            notices.append(f"{source.title} has no class {name!r}, so its usual one is shown.")
            settings = settings.replace(positive_class=None)
    return Choice(source, settings), notices
