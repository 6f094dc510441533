import streamlit as st

from goodsim.errors import DataError, SimilarityError
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.live import messages
from goodsim.sharing.drawing import Drawing
from goodsim.ui import live, presenting, state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar
from goodsim.views.idle_sliders import idle_sliders
from goodsim.views.replay import PASSES


def explore() -> None:
    if stages := draw_run():
        with explained_failures():
            # The container is always there, or what follows it would be mounted anew at each pick.
            with st.container(key="unseen-point"):
                if (row := state.picked_row(stages)) is not None:
                    live.show("point", messages.point(stages, row))
            live.send_background_messages(stages, passes=PASSES if state.is_replaying() else 0)


def draw_run() -> Stages | None:
    """Draw the sliders and the first picture. Returns None if the fit fails."""
    open_page("Explore", None, points_to_lessons=True)
    source, stages = state.current().source, state.current_stages()
    try:
        with st.container(key="waiting"), st.spinner("Fitting…", show_time=True):
            run_stages(stages)
    except DataError as error:
        sidebar()
        if isinstance(source, Drawing) and not isinstance(error, SimilarityError):
            note = f"Pick a class, then click or drag in the grey field. {error}"
            scene = messages.bare_scene(source, live.sequence(), note)
            live.show("view", scene, state.apply_changes)
        else:
            widgets.failure(error)
        return None
    can_draw = isinstance(source, Drawing) or bool(source.options)
    layout = messages.Layout(
        presenting.views(),
        can_draw=can_draw,
        has_sliders=bool(presenting.controls()),
        can_ask=True,
        is_watching=state.is_replaying(),
        has_card=True,
        picked=state.picked_row(stages),
    )
    live.show("view", messages.scene(stages, layout, live.sequence()), state.apply_changes)
    idle = {} if state.is_replaying() else idle_sliders(stages)
    sidebar(idle, unused=("penalty",), can_play=True)  # the penalty is beside the matrix
    return stages
