"""Each long loop has a checkpoint of its own, and nothing above it swallows the stop."""

import contextvars
import inspect

import pytest
from streamlit.runtime.scriptrunner import StopException

from goodsim import SLLC, SLLCCV, Settings, compare, jobs, load_dataset

DATA = load_dataset("moons", size=60)


def comparing(**settings):
    return lambda: compare(DATA, Settings(n_components=5, **settings))


LOOPS = {
    "solvers/hinge.py": lambda: SLLC(beta=1e-6).fit(DATA.X, DATA.y),
    "solvers/hinge_l1.py": lambda: SLLC(penalty="sparse").fit(DATA.X, DATA.y),
    "models/tuning/gram.py": lambda: SLLCCV().fit(DATA.X, DATA.y),
    "solvers/landmarks.py": comparing(),
    "solvers/lmnn.py": comparing(),
    "experiment/references.py": comparing(tie_lam=True),
    "solvers/itml.py": comparing(rivals=("ITML",), tie_lam=True),
    "models/similarities/oasis.py": comparing(rivals=("OASIS",), tie_lam=True),
    "methods/rivals/nca.py": comparing(rivals=("NCA",), tie_lam=True),
}


@pytest.mark.parametrize("module", LOOPS)
def test_work_stops_within_the_loop(module, monkeypatch):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0.0)
    monkeypatch.setattr(jobs, "GRACE_SECONDS", -1.0)

    def is_in_the_loop():
        frame = inspect.currentframe().f_back
        while frame.f_code.co_filename == jobs.__file__:
            frame = frame.f_back
        return frame.f_code.co_filename.endswith(module)

    context = contextvars.copy_context()
    context.run(jobs.current_job.set, jobs.Job(is_in_the_loop, StopException))
    with pytest.raises(StopException):
        context.run(LOOPS[module])
