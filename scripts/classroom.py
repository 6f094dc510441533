"""Students without browsers: each speaks Streamlit's protocol, so that many fit on one machine."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from goodsim.methods.parameters import SLIDERS

LESSON = "4-margins"
SLOW_SLIDERS, LIVE_AGAIN = "σ, τ or λ", "then, until β and γ are live again"
MOVED = ("beta", "sigma", "gamma", "lam", "tau")


@dataclass
class Student:
    connection: ClientConnection
    waits: dict[str, list[float]]  # by kind of action, until the new picture arrives
    page: str = "Lessons"
    cached: dict[str, ForwardMsg] = field(default_factory=dict)
    buttons: dict[str, str] = field(default_factory=dict)  # each one's id, by label
    sliders: str = ""  # the component's id
    shown: dict[str, Any] = field(default_factory=dict)

    async def act(self, kind: str, query: str = "", **widget: Any) -> None:
        """Raises if the page shows an error."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, query
        state.cached_message_hashes.extend(self.cached)
        if widget:
            state.widget_states.widgets.add(**widget)
        if "json_trigger_value" in widget:
            state.widget_states.widgets.add(id=self.sliders, json_value="{}")
        start, self.shown, arrived = time.perf_counter(), {}, {}
        await self.connection.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.connection.recv(decode=False))
            if message.HasField("ref_hash"):
                message = self.cached[message.ref_hash]
            elif message.metadata.cacheable:
                self.cached[message.hash] = message
            if message.HasField("script_finished"):
                break
            arrived[self._read(message.delta.new_element)] = time.perf_counter() - start
        self.waits.setdefault(kind, []).append(arrived["scene"])
        if kind == SLOW_SLIDERS:
            self.waits.setdefault(LIVE_AGAIN, []).append(arrived["path"])

    def _read(self, element: Any) -> str | None:
        if element.HasField("exception") or 'class="gs-failure"' in element.html.body:
            raise RuntimeError(f"The page failed: {element}")
        if element.HasField("button"):
            self.buttons[element.button.label] = element.button.id
        content = element.bidi_component.bytes
        if b'{"path":' in content[:40]:
            return "path"
        for part in ("controls", "scene"):
            if f'{{"{part}":'.encode() in content[:40]:
                self.shown |= json.loads(content)[1]
                self.sliders = element.bidi_component.id if part == "controls" else self.sliders
                return part
        return None

    async def press(self, label: str) -> None:
        await self.act("a lesson's button", id=self.buttons[label], trigger_value=True)

    async def slide(self, name: str, value: float) -> None:
        subject = self.shown["controls"]["subject"]
        report = {
            "event": "report",
            "value": {"sequence": 1, "subject": subject, "changes": {name: value}},
        }
        kind = "β or γ, already drawn" if name in ("beta", "gamma") else SLOW_SLIDERS
        trigger = f"$$STREAMLIT_INTERNAL_KEY_{self.sliders}__events"
        await self.act(kind, id=trigger, json_trigger_value=json.dumps([report]))


async def attend(address: str, seed: int, pause: float, waits: dict[str, list[float]]) -> None:
    """One lesson, then Explore. Raises unless every page shows this student's own settings."""
    dice = random.Random(seed)

    async def think() -> None:
        await asyncio.sleep(dice.uniform(0.2, 1.8) * pause)

    async def move(names: tuple[str, ...]) -> None:
        expected = dict(student.shown["controls"]["values"])
        for name in names:
            await think()
            stops = SLIDERS[name].stops
            near = min(range(len(stops)), key=lambda at: abs(stops[at] - expected[name]))
            expected[name] = dice.choice(stops[max(0, near - 6) : near + 7])
            await student.slide(name, expected[name])
            scene = student.shown["scene"]
            shown = student.shown["controls"]["values"] | scene["values"]
            seen = {each: shown[each] for each in expected}
            if seen != expected:
                raise RuntimeError(f"Student {seed} set {expected} and was shown {seen}.")

    url = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(
        url, max_size=None, proxy=None, compression=None, ping_interval=None
    ) as connection:
        student = Student(connection, waits)
        await think()
        await student.act("opening a page", f"lesson={LESSON}")
        for answer, names in (
            ("To γ or beyond", ("beta",)),
            ("None", ("beta", "gamma")),
            ("Nothing", ()),
        ):
            await think()
            await student.press(answer)
            if names:
                await move(names)
                await think()
                await student.press("Next step")
        student.page = ""
        await think()
        await student.act("opening a page")
        await move(MOVED)


def hold_class(address: str, size: int, pause: float) -> dict[str, list[float]]:
    """`pause` is a student's mean time between two actions, in seconds."""
    waits: dict[str, list[float]] = {}

    async def everyone() -> None:
        await asyncio.gather(*(attend(address, seed, pause, waits) for seed in range(size)))

    asyncio.run(everyone())
    return waits
