"""Students without browsers: each speaks Streamlit's protocol, so that many fit on one machine."""

import asyncio
import json
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from goodsim.live.background_requests import NEAREST
from goodsim.methods.parameters import SLIDERS

LESSON = "4-margins"
RELEASE = "letting go of a slider"
LIVE_AGAIN = "reaching for a slider, until its nearest stops are live"
ALL_LIVE = "reaching for a slider, until all of it is live"
# The live view's messages that a student reads. Each follows the name of its channel.
NEEDED = re.compile(rb'\["\w+",\{"(controls|scene|run|stop|rivals)":')
MOVED = ("beta", "sigma", "gamma", "lam", "tau")


@dataclass
class FrameRequest:
    """A request for a slider's frames, which is open until all have come."""

    key: str
    start: float
    nearest: set[float]
    missing: set[float]


@dataclass
class Student:
    connection: ClientConnection
    waits: dict[str, list[float]]  # by kind of action, until the new picture arrives
    page: str = "Lessons"
    cached: dict[str, ForwardMsg] = field(default_factory=dict)
    buttons: dict[str, str] = field(default_factory=dict)  # each one's id, by label
    sliders: str = ""  # the component's id
    relay: tuple[str, str] = ("", "")  # the ids of the component that asks, and of its fragment
    shown: dict[str, Any] = field(default_factory=dict)
    arrived: dict[str, float] = field(default_factory=dict)
    frames: dict[str, set[float]] = field(default_factory=dict)  # the values held, by slider key
    frame_request: FrameRequest | None = None
    sequence: int = 0
    news: asyncio.Event = field(default_factory=asyncio.Event)

    async def listen(self) -> None:
        """Read all that the server sends, as a browser does. Raises if the page shows an error."""
        while True:
            message = ForwardMsg.FromString(await self.connection.recv(decode=False))
            if message.HasField("ref_hash"):
                message = self.cached[message.ref_hash]
            elif message.metadata.cacheable:
                self.cached[message.hash] = message
            if message.HasField("script_finished"):
                self.arrived["end"] = time.perf_counter()
            self._read(message.delta)
            self.news.set()

    def _read(self, delta: Any) -> None:
        element = delta.new_element
        if element.HasField("exception") or 'class="gs-failure"' in element.html.body:
            raise RuntimeError(f"The page failed: {element}")
        if element.HasField("button"):
            self.buttons[element.button.label] = element.button.id
        content = element.bidi_component.bytes
        if not NEEDED.match(content):
            return
        for message in json.loads(content)[1:]:
            part, body = next(iter(message.items()))  # any arrays come after it
            self.shown[part], self.arrived[part] = body, time.perf_counter()
            if part == "controls":
                self.sliders = element.bidi_component.id
            elif part == "run":
                self.relay = element.bidi_component.id, delta.fragment_id
            elif part == "scene":
                self.arrived = {part: self.arrived[part]}  # the rest was of an earlier run
                for name, key in body["sliderKeys"].items():
                    self._hold(key, body["values"][name])
            elif part == "stop":
                self._hold(body["key"], body["value"])

    def _hold(self, key: str, value: float) -> None:
        self.frames.setdefault(key, set()).add(value)
        if (asked := self.frame_request) and asked.key == key:
            for kind, awaited in ((LIVE_AGAIN, asked.nearest), (ALL_LIVE, asked.missing)):
                if awaited == {value}:
                    self.waits.setdefault(kind, []).append(time.perf_counter() - asked.start)
                awaited.discard(value)

    async def _until(self, is_so: Callable[[], object]) -> None:
        while not is_so():
            self.news.clear()
            await self.news.wait()

    async def _send(self, query: str = "", fragment: str = "", *widgets: dict[str, Any]) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, query, fragment
        state.cached_message_hashes.extend(self.cached)
        for widget in widgets:
            state.widget_states.widgets.add(**widget)
        await self.connection.send(request.SerializeToString())

    async def act(self, kind: str, query: str = "", *widgets: dict[str, Any]) -> None:
        """Run the page, and wait until it has its picture and takes requests for frames."""
        start, self.arrived = time.perf_counter(), {}
        await self._send(query, "", *widgets)
        await self._until(lambda: {"scene", "run"} <= set(self.arrived))
        self.waits.setdefault(kind, []).append(self.arrived["scene"] - start)

    async def press(self, label: str) -> None:
        await self._until(lambda: "end" in self.arrived)  # buttons follow the picture
        await self.act("a lesson's button", "", {"id": self.buttons[label], "trigger_value": True})

    async def request_frames(self, name: str) -> None:
        """Ask for a slider's frames, and wait for the nearest. The rest go on coming."""
        scene, stops = self.shown["scene"], SLIDERS[name].stops
        key, thumb = scene["sliderKeys"][name], _position(name, scene["values"][name])
        order = sorted(range(len(stops)), key=lambda at: abs(at - thumb))
        lacking = [at for at in order if stops[at] not in self.frames[key]]
        nearest = {stops[at] for at in order[: NEAREST + 1] if at in lacking}
        missing = {stops[at] for at in lacking}
        asked = self.frame_request = FrameRequest(key, time.perf_counter(), nearest, missing)
        for kind, awaited in ((LIVE_AGAIN, asked.nearest), (ALL_LIVE, asked.missing)):
            if not awaited:
                self.waits.setdefault(kind, []).append(0.0)
        if lacking:
            request = {
                "key": key,
                "stops": lacking,
                "rivals": self.shown.get("rivals", {}).get("key"),
                "isWaiting": bool(nearest),
            }
            component, fragment = self.relay
            await self._send("", fragment, *_event(component, "request", request))
        await self._until(lambda: not asked.nearest)

    async def release(self, name: str, value: float) -> None:
        self.sequence += 1
        subject = self.shown["controls"]["subject"]
        report = {"sequence": self.sequence, "subject": subject, "changes": {name: value}}
        await self.act(RELEASE, "", *_event(self.sliders, "report", report))


def _event(component: str, name: str, value: object) -> list[dict[str, Any]]:
    """The widgets' states by which a component's `setTriggerValue` reaches Python."""
    trigger = f"$$STREAMLIT_INTERNAL_KEY_{component}__events"
    events = json.dumps([{"event": name, "value": value}])
    return [{"id": trigger, "json_trigger_value": events}, {"id": component, "json_value": "{}"}]


def _position(name: str, value: float) -> int:
    stops = SLIDERS[name].stops
    return min(range(len(stops)), key=lambda at: abs(stops[at] - value))


async def attend(address: str, seed: int, pause: float, waits: dict[str, list[float]]) -> None:
    """One lesson, then Explore. Raises unless every page shows this student's own settings."""
    dice = random.Random(seed)

    async def think() -> None:
        await asyncio.sleep(dice.uniform(0.2, 1.8) * pause)

    async def move(names: tuple[str, ...]) -> None:
        expected = dict(student.shown["controls"]["values"])
        for name in names:
            await think()
            await student.request_frames(name)
            await think()  # the drag
            near = _position(name, expected[name])
            expected[name] = dice.choice(SLIDERS[name].stops[max(0, near - 6) : near + 7])
            await student.release(name, expected[name])
            scene = student.shown["scene"]
            shown = student.shown["controls"]["values"] | scene["values"]
            seen = {each: shown[each] for each in expected}
            if seen != expected:
                raise RuntimeError(f"Student {seed} set {expected} and was shown {seen}.")

    async def visit() -> None:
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

    url = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(
        url, max_size=None, proxy=None, compression=None, ping_interval=None
    ) as connection:
        student = Student(connection, waits)
        tasks = asyncio.create_task(student.listen()), asyncio.create_task(visit())
        done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        for task in done:
            task.result()


def hold_class(address: str, size: int, pause: float) -> dict[str, list[float]]:
    """`pause` is a student's mean time between two actions, in seconds.

    A student who lets go before all of a slider has come adds no wait to ALL_LIVE.
    """
    waits: dict[str, list[float]] = {}

    async def everyone() -> None:
        await asyncio.gather(*(attend(address, seed, pause, waits) for seed in range(size)))

    asyncio.run(everyone())
    return waits
