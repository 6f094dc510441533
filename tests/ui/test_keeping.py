"""What a visitor has made or chosen outlives their next choice."""

from contextvars import copy_context

import pytest

from goodsim.experiment.settings import Settings
from goodsim.limits import MAX_KEPT_DRAWINGS
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing import links, records
from goodsim.sharing.control_ranges import clipped_to_sliders
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Choice
from goodsim.sharing.storage import MAX_RECORDS
from goodsim.ui import sharing, state, widgets
from goodsim.ui.session import restore_history_entry


def line(height, length=3):
    return Drawing.of([[across, height, across % 2] for across in range(length)])


def draw(drawing):
    state.apply_changes({"points": [list(point) for point in drawing.points]})


def drawings():
    return state.storage().drawings


def take_replaced():
    replaced, drawings().replaced = drawings().replaced, None
    return replaced


@pytest.fixture
def session(monkeypatch):
    monkeypatch.setattr(state.st, "session_state", {})


def test_an_edit_replaces_its_drawing_and_nothing_else_does(session):
    draw(line(1))
    draw(line(1, 5))
    assert (drawings().kept, take_replaced()) == ([line(1, 5)], None)
    state.choose_dataset("moons")
    draw(line(2))
    assert take_replaced() == line(1, 5)
    state.restore(Choice.opening(line(2, 2)))  # as a pin of an earlier stage of it would
    assert take_replaced() == line(2)
    draw(Drawing())
    assert list(drawings().others().values()) == [line(2, 2), line(2), line(1, 5)]
    state.choose_dataset(records.drawing_key(line(1, 5)))
    assert state.current().source == line(1, 5)
    assert drawings().kept == [line(2), line(2, 2), line(1, 5)]


def test_a_menu_ignores_words_from_an_earlier_list(session, monkeypatch):
    chosen = []
    monkeypatch.setattr(widgets.st, "selectbox", lambda *_, on_change, **__: on_change)
    changed = widgets.menu("Set", ["moons", "xor"], widgets.bound("set", "moons", chosen.append))
    state.st.session_state["set"] = "Drawing 5e1f, 26 points"
    changed()
    assert (chosen, state.st.session_state["set"]) == ([], "moons")
    state.st.session_state["set"] = "xor"
    copy_context().run(changed)  # or the advice of later tests would be for a page
    assert chosen == ["xor"]


def test_the_drawings_of_an_earlier_visit_are_adopted(session):
    earlier = [line(height) for height in range(MAX_KEPT_DRAWINGS + 2)]
    drawings().add_earlier(earlier, has_latest=True, is_drawing=False)
    state.choose_dataset(Drawing.key)
    assert state.current().source == earlier[-1]
    assert (drawings().kept, take_replaced()) == (earlier[2:], None)


def test_a_linked_drawing_sets_aside_that_of_an_earlier_visit(session):
    state.restore(Choice.opening(line(2)))
    drawings().add_earlier([line(2), line(1)], has_latest=True, is_drawing=True)
    assert (drawings().kept, take_replaced()) == ([line(1), line(2)], line(1))


def records_of(*drawings):
    return {
        records.drawing_key(each): records.drawing_record(each, time)
        for time, each in enumerate(drawings)
    }


def test_reloading_a_drawing_sets_no_older_one_aside(session):
    state.restore(Choice.opening(line(2)))
    state.storage().to_store()
    state.storage().receive(records_of(line(1), line(2)), is_drawing=True)
    assert (drawings().kept, take_replaced()) == ([line(1), line(2)], None)


def test_back_through_a_whole_drawing_leaves_the_finished_one_on_offer(session):
    draw(line(1, 5))
    for query in (links.encode(Choice.opening(line(1))), {"dataset": "moons"}):
        restore_history_entry(query)
    assert drawings().kept == [state.own_sources()[Drawing.key]] == [line(1, 5)]


def test_the_marks_of_many_strokes_crowd_out_no_drawing(session):
    marks = {f"{records.DRAWING_KEY}{each:016x}": None for each in range(MAX_RECORDS)}
    state.storage().receive(marks | records_of(line(1)))
    assert drawings().kept == [line(1)]


def test_a_pin_that_cannot_be_shown_can_be_removed(session):
    key = f"{records.PIN_KEY}{0:016x}"
    state.storage().receive({key: "{}"})
    assert state.storage().unread_pins == {key: "It is damaged."}
    state.storage().remove_pins(*state.storage().unread_pins)
    assert (state.storage().unread_pins, state.storage().to_store()) == ({}, {key: None})


def test_a_pin_that_waits_for_its_file_leaves_the_address_to_the_screen(session):
    state.choose_dataset("pima")
    sharing.open_query({"dataset": "own", "file": "a.csv", "digest": "abc"}, is_pin=True)
    assert sharing.choice_query()["dataset"] == "pima"
    assert "'a.csv'" in sharing.notices()[0]
    state.choose_dataset("iris")
    assert sharing.notices() == []


def test_tuned_values_are_pinned_within_the_sliders_ranges():
    assert clipped_to_sliders({"beta": 1.8e6, "sigma": 0.7}) == {"beta": 1e5, "sigma": 0.7}


def test_compares_options_outlive_a_change_of_dataset_but_not_a_reset(session):
    options = {"tie_lam": True, "tune_all": True, "lmnn_n_neighbors": 5, "lmnn_ridge": 0.5}
    state.change_settings(**options, sigma=7.0)
    state.choose_dataset("iris")
    assert state.current().settings == state.current().source.opening.replace(**options)
    state.reset()
    assert state.current().settings == state.current().source.opening


def test_each_parameter_of_a_compared_method_is_a_slider_or_is_kept():
    methods = state.catalog().compared(Settings().rivals)
    own = {each.name for method in methods for each in method.parameters if not each.is_in_params}
    assert own - set(SLIDERS) <= set(state.COMPARE_OPTIONS)
