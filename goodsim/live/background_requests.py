"""Answer the browser's later requests: for a slider's frames, and for the rivals' accuracies.

Each is worked out in a thread, so that the host stays free to hear the next request.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from contextvars import copy_context
from typing import Any

from goodsim import jobs
from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.live import cache_keys, messages
from goodsim.live.frames import as_json
from goodsim.methods.parameters import SIGMA
from goodsim.solvers.threads import one_thread

# The stops on either side of the thumb are solved first, since a drag needs them next.
NEAREST = 2


class BackgroundRequest:
    """A thread that delivers messages as they are written, until it is abandoned."""

    def __init__(self, written: Iterator[str], deliver: Callable[[str], object]) -> None:
        self.outcome: Future[None] = Future()
        self._is_abandoned = False
        # Not a daemon, which could be inside a solver while the interpreter shuts down.
        threading.Thread(target=copy_context().run, args=(self._run, written, deliver)).start()

    def abandon(self) -> None:
        """Stop. A solve under way goes on for a moment, so the next request may take it over."""
        self._is_abandoned = True

    def _is_unwanted(self) -> bool:
        return self._is_abandoned or not threading.main_thread().is_alive()

    def _run(self, written: Iterator[str], deliver: Callable[[str], object]) -> None:
        jobs.current_job.set(jobs.Job(self._is_unwanted))
        try:
            with one_thread():
                for message in written:
                    if self._is_unwanted():
                        break
                    deliver(message)
        except jobs.Abandoned:
            pass
        except BaseException as error:  # whoever reads the outcome raises it
            self.outcome.set_exception(error)
            return
        self.outcome.set_result(None)


def frames(stages: Stages, request: Mapping[str, Any]) -> list[Iterator[str]]:
    """Solve the frames that a browser's request lists, in its order, in one iterator per thread.

    A request that is about another scene gets none.
    """
    keys, positions = cache_keys.sliders(stages), request.get("stops")
    name = next((name for name, key in keys.items() if key == request.get("key")), None)
    if name is None or not isinstance(positions, list):
        return []
    stops = stages.subject.sliders[name].stops
    wanted = dict.fromkeys(at for at in positions if type(at) is int and 0 <= at < len(stops))

    def solve(share: list[tuple[int, int]]) -> Iterator[str]:
        for rank, position in share:
            is_urgent = rank < NEAREST and request.get("isWaiting") is True
            with nullcontext() if is_urgent else jobs.in_background():
                message = messages.stop(stages, keys[name], name, stops[position])
            yield message

    # Only σ gains from threads: most of its solve runs outside the GIL.
    n_threads = jobs.AT_ONCE if name == SIGMA.name else 1
    return [solve(list(enumerate(wanted))[first::n_threads]) for first in range(n_threads)]


def lacks_rivals(stages: Stages, request: Mapping[str, Any]) -> bool:
    """Tell whether the browser's line on the rivals is missing, or is for other settings."""
    return request.get("rivals") != cache_keys.rivals(stages)


def rivals(stages: Stages) -> Iterator[str]:
    with jobs.in_background():
        message = messages.rivals(stages)
    yield message


def rivals_or_failure(stages: Stages) -> Iterator[str]:
    """Give the line on the rivals, or an error in its place."""
    try:
        yield from rivals(stages)
    except DataError as error:
        key = cache_keys.rivals(stages)
        yield as_json(rivals={"key": key, "line": str(error), "similarities": {}})
