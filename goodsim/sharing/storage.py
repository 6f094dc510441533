"""A visitor's pins and drawings, kept in step with the records in their browser."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from goodsim.errors import DataError
from goodsim.limits import MAX_KEPT_DRAWINGS
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.sharing import records
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import DRAWING_KEY, PIN_KEY, Pin, drawing_key

MAX_RECORDS = 200


@dataclass
class Drawings:
    """The drawings that a visitor can go back to."""

    kept: list[Drawing] = field(default_factory=list)  # those with points, the latest last
    opened: Drawing = field(default_factory=Drawing)  # what "Draw your own" shows
    replaced: Drawing | None = None  # by the opened one, until the visitor has been told
    from_history: Drawing | None = None  # one that is kept only because Back or Forward showed it

    def open(self, drawing: Drawing) -> None:
        if self.opened != drawing and self.opened in self.kept:
            self.replaced = self.opened
        self.opened = drawing
        self._keep([*self.kept, drawing])

    def forget(self, drawing: Drawing) -> None:
        self.kept = [each for each in self.kept if each != drawing]

    def add_earlier(self, earlier: list[Drawing], *, has_latest: bool, is_drawing: bool) -> None:
        """Add the drawings of an earlier visit, as older than any of this one.

        With `has_latest`, that visit was working on the last of them. With `is_drawing`, the
        opened drawing is on the screen, and so stays.
        """
        earlier, own = [each for each in earlier if each.points], self.kept
        self._keep([*earlier, *own])
        if earlier and own and has_latest and earlier[-1] not in own:
            self.replaced = earlier[-1]
        elif earlier and not own and not is_drawing:
            self.opened = earlier[-1]

    def others(self) -> dict[str, Drawing]:
        """List all but the opened one by their keys, the latest first."""
        return {drawing_key(each): each for each in reversed(self.kept) if each != self.opened}

    def _keep(self, drawings: list[Drawing]) -> None:
        latest_first = dict.fromkeys(each for each in reversed(drawings) if each.points)
        self.kept = list(latest_first)[:MAX_KEPT_DRAWINGS][::-1]


@dataclass
class Storage:
    """Python's copy of what the browser stores."""

    catalog: Catalog = BUILT_IN
    drawings: Drawings = field(default_factory=Drawings)
    pins: list[Pin] = field(default_factory=list)
    # By key, why each could not be read. They stay in the browser, for a server that can.
    unread_pins: dict[str, str] = field(default_factory=dict)
    is_refused: bool = False  # the browser stores nothing
    # By key. None asks the browser to remove one: it never removes what it is not asked to.
    _records: dict[str, str | None] = field(default_factory=dict)
    _latest_drawing: str | None = None

    def add_pin(self, pin: Pin, record: str | None = None) -> None:
        self._records[pin.key] = record or pin.record()
        self.pins = sorted([*self.pins, pin], key=lambda each: each.number)

    def remove_pins(self, *keys: str) -> None:
        self.pins = [pin for pin in self.pins if pin.key not in keys]
        for key in keys:
            self._records[key] = None
            self.unread_pins.pop(key, None)

    def next_pin_number(self) -> int:
        return max((pin.number for pin in self.pins), default=0) + 1

    def receive(self, sent: object, *, is_drawing: bool = False) -> None:
        """Take in the browser's records. None stands for one that another tab has removed."""
        given = sent.items() if isinstance(sent, dict) else ()
        ours = [(key, record) for key, record in given if records.KEY.fullmatch(key)]
        ours.sort(key=lambda each: each[1] is None)  # each stroke of a drawing leaves a None
        found = []
        for key, record in ours[:MAX_RECORDS]:
            if key.startswith(PIN_KEY):
                self._receive_pin(key, record)
            elif isinstance(record, str):
                with suppress(DataError):
                    found.append((*records.read_drawing(record), key, record))
        found.sort(key=lambda each: each[0])
        new = [each for each in found if each[2] not in self._records]
        self._records |= {key: record for *_, key, record in new}
        earlier = [drawing for _, drawing, *_ in new]
        self.drawings.add_earlier(earlier, has_latest=new[-1:] == found[-1:], is_drawing=is_drawing)

    def _receive_pin(self, key: str, record: object) -> None:
        if not isinstance(record, str):
            self.remove_pins(key)
        elif key not in self._records:
            try:
                pin = Pin.read(key, record, self.catalog)
            except DataError as error:
                self.unread_pins[key] = str(error)
                return
            if any(pin.number == other.number for other in self.pins):  # two tabs each gave it
                pin = replace(pin, number=self.next_pin_number())
            self.add_pin(pin, record)

    def to_store(self) -> dict[str, str | None]:
        """Bring the drawings' records up to date, and return all that the browser should hold."""
        kept, wanted = self._records, {drawing_key(each): each for each in self.drawings.kept}
        latest = next(reversed(wanted), None)
        for key, drawing in wanted.items():
            if not kept.get(key) or key == latest != self._latest_drawing:
                kept[key] = records.drawing_record(drawing, time.time())
        self._latest_drawing = latest
        kept |= {key: None for key in kept if key.startswith(DRAWING_KEY) and key not in wanted}
        for key in [key for key, record in kept.items() if record is None][:-MAX_RECORDS]:
            del kept[key]
        return kept
