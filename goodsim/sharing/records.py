"""Pins and drawings, and the JSON records in which a browser stores them.

docs/reference.md describes the format. What is read comes from a browser, and so is checked.
"""

import json
import math
import re
import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.sharing import links
from goodsim.sharing.control_ranges import with_settings
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Bundled, Choice, Source
from goodsim.text import count

FORMAT_VERSION = 1
PIN_KEY, DRAWING_KEY = "goodsim.pin.", "goodsim.drawing."
KEY = re.compile(r"goodsim\.(pin|drawing)\.[0-9a-f]{16}")
LONGEST_RECORD = 100_000
RESULTS = ("test_accuracy", "test_epsilon", "landmarks", "rho")


def pin_query(choice: Choice, catalog: Catalog) -> dict[str, str]:
    """Write a pin's query. A built-in method's leaves out the user's own, to open without them."""
    settings = choice.settings
    if settings.method not in (method.name for method in catalog.own):
        params = {name: each for name, each in settings.params.items() if name in BUILT_IN.defaults}
        choice, catalog = replace(choice, settings=settings.replace(params=params)), BUILT_IN
    return links.encode(choice, catalog, whole=True)


@dataclass(frozen=True)
class Pin:
    """A saved run, with its results. It has a `choice`, unless it waits for an upload."""

    number: int
    query: dict[str, str]
    results: dict[str, Any]
    settings: Settings
    choice: Choice | None
    key: str = field(default_factory=lambda: PIN_KEY + secrets.token_hex(8))

    @classmethod
    def of(
        cls, number: int, choice: Choice, results: dict[str, Any], catalog: Catalog = BUILT_IN
    ) -> Self:
        return cls(number, pin_query(choice, catalog), results, choice.settings, choice)

    @property
    def title(self) -> str:
        if self.choice is None:
            return self.query["file"][: links.LONGEST_VALUE]
        return source_title(self.choice.source)

    @property
    def inputs(self) -> dict[str, Any]:
        given = self.choice.source.options if self.choice else {}
        options = {f"data_{name}": value for name, value in given.items()}
        settings = asdict(self.settings)
        params = settings.pop("params")
        settings["rivals"] = ", ".join(settings["rivals"]) or None
        return {"dataset": self.title, **options, **settings, **params}

    def record(self) -> str:
        # JSON has no infinity, and a method without ρ has none.
        results = {
            name: value if value is not None and math.isfinite(value) else None
            for name, value in self.results.items()
        }
        return _write_record(number=self.number, query=self.query, results=results)

    @classmethod
    def read(cls, key: str, record: str, catalog: Catalog = BUILT_IN) -> Self:
        number, query, results = _read_record(record, number=int, query=dict, results=dict)
        is_valid = (
            0 < number < 10**6
            and "dataset" in query
            and all(isinstance(text, str) for text in query.values())
            and all(_is_result(results.get(name, "")) for name in RESULTS)
            and results["test_accuracy"] is not None
        )
        if not is_valid:
            raise DataError("It is damaged.")
        link = links.decode(query, Bundled.named(next(iter(CATALOG))), catalog)
        if link.choice:
            settings, notices = link.choice.settings, link.notices
        elif link.awaited and link.awaited.name:
            settings, notices = with_settings(Settings(), link.awaited.values, catalog)
        else:
            raise DataError("It is damaged.")
        # With any setting changed, the results would be another run's.
        if problems := link.notices + notices:
            raise DataError(problems[0].partition(", so ")[0].rstrip(".") + ".")
        results = {name: math.nan if results[name] is None else results[name] for name in RESULTS}
        return cls(number, query, results, settings, link.choice, key)


def _is_result(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and 0 <= value < 1e300)


def drawing_title(drawing: Drawing) -> str:
    """Name a drawing by a short code and its size, the same in every list."""
    return f"Drawing {drawing.digest[:4]}, {count(len(drawing.points), 'point')}"


def source_title(source: Source) -> str:
    return drawing_title(source) if isinstance(source, Drawing) else source.title


def drawing_key(drawing: Drawing) -> str:
    return DRAWING_KEY + drawing.digest


def drawing_record(drawing: Drawing, time: float) -> str:
    return _write_record(time=float(time), points=drawing.packed())


def read_drawing(record: str) -> tuple[float, Drawing]:
    """Read a drawing's record, as the time of its last use and the drawing."""
    time, points = _read_record(record, time=float, points=str)
    return time, Drawing.unpacked(points)


def _write_record(**fields: Any) -> str:
    return json.dumps({"version": FORMAT_VERSION, **fields}, separators=(",", ":"))


def _read_record(record: str, **kinds: type) -> list[Any]:
    try:
        found = dict(json.loads(record)) if len(record) <= LONGEST_RECORD else {}
    except (ValueError, TypeError, RecursionError):
        found = {}
    version = found.get("version")
    if type(version) is int and version > FORMAT_VERSION:
        raise DataError("It was saved by a later goodsim.")
    if type(version) is not int or any(type(found.get(name)) is not kinds[name] for name in kinds):
        raise DataError("It is damaged.")
    return [found[name] for name in kinds]
