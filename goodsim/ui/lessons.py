"""The Lessons page: which step is open, its question and its answer."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from goodsim.errors import DataError
from goodsim.lessons.files import FOLDER_VARIABLE, Lesson, Step, course_files, read_lessons
from goodsim.lessons.next_page import page_after
from goodsim.lessons.prose import Prose
from goodsim.ui import answers, lesson_scenes, live, presenting, session, sharing, state, widgets
from goodsim.ui.page import PAGES, explained_failures, open_page
from goodsim.views.markup import markup

Place = tuple[str, int]  # a lesson's name, and the position of a step
_wide_button = partial(st.button, width="stretch", wrap=True)


def _read_course() -> tuple[dict[str, Lesson], list[str]]:
    """Read the lessons, and the mistakes in them. Each run does, so that an edit shows at once."""
    own = os.environ.get(FOLDER_VARIABLE)
    try:
        return read_lessons(course_files(Path(own) if own else None))
    except DataError as error:  # the lecturer's folder has no lesson
        found, mistakes = read_lessons(course_files())
        return found, [str(error), *mistakes]


def _open_step(name: str, step: int) -> None:
    st.session_state["lesson"] = (name, step)
    lesson_scenes.reset_sliders()


def _open_and_focus(name: str, step: int) -> None:
    """Open a step and focus its heading, since the button that had the focus disappears."""
    _open_step(name, step)
    live.request_scroll("lesson-head")


def _answer(prose: Prose, choice: int | None) -> None:
    """Give an answer, or with None take it back, and move the focus to what then appears."""
    answers.give(prose, choice)
    live.request_scroll("lesson-choices" if choice is None else "lesson-answer")


def _follow_view(view: dict[str, str], course: dict[str, Lesson]) -> None:
    """Go to the step that an address names, with its answer and its sliders."""
    name, step = view.get("lesson", next(iter(course))), view.get("step", "1")
    steps = [str(at + 1) for at in range(len(course[name].steps))] if name in course else []
    if step not in steps:
        sharing.notify(["The link's lesson or step is not here, so this starts from the top."])
        _open_step(name, 0)
        return
    at = steps.index(step)
    choices = {str(each + 1): each for each in range(len(course[name].steps[at].choices))}
    answers.show_as(name, at, choices.get(view.get("answer", "")))
    for move in view.get("moved", "").split(","):
        slider, _, value = move.partition(":")
        if slider in course[name].steps[at].controls and answers.chosen(name, at) is not None:
            with suppress(ValueError):
                lesson_scenes.slider_values()[slider] = float(value)
    st.session_state["lesson"] = (name, at)


def _current_step(course: dict[str, Lesson]) -> tuple[Lesson, int]:
    if "lesson" not in st.session_state:
        _follow_view(state.view("Lessons"), course)
    name, at = st.session_state["lesson"]
    lesson = course.get(name, next(iter(course.values())))
    return lesson, min(at, len(lesson.steps) - 1)


def _update_view(lesson: Lesson, at: int) -> None:
    """Write this page's part of the address."""
    chosen, moves = answers.chosen(lesson.name, at), lesson_scenes.slider_values()
    view = {
        "lesson": lesson.name,
        "step": str(at + 1),
        "answer": "" if chosen is None else str(chosen + 1),
        "moved": ",".join(f"{slider}:{value}" for slider, value in moves.items()),
    }
    state.view("Lessons").clear()
    state.view("Lessons").update({name: text for name, text in view.items() if text})


def lessons() -> None:
    session.follow_tab()
    if st.session_state.get("page") != "Lessons":
        lesson_scenes.reset_sliders()
    course, mistakes = _read_course()
    lesson, at = _current_step(course)
    _update_view(lesson, at)
    names = list(course)
    open_page("Lessons", "Predict first, then look. Click any symbol for its meaning.")
    with st.container():
        for mistake in mistakes:
            widgets.failure(mistake)
    with widgets.row(key="lesson-head"):
        number = f"<small>Lesson {names.index(lesson.name)}</small>"
        st.html(f'<h2 class="gs-claim">{number} {markup(lesson.title)}</h2>')
        _lesson_menu(course, lesson)
        steps = {position: f"Step {position + 1}" for position in range(len(lesson.steps))}
        widgets.tabs("Step", steps, widgets.bound("step", at, partial(_open_step, lesson.name)))
    following = [(lesson.name, at + 1)] if at + 1 < len(lesson.steps) else []
    following += [(name, 0) for name in names[names.index(lesson.name) + 1 :]]
    prose, chosen = Prose(lesson, at, state.shared_cache()), answers.chosen(lesson.name, at)
    if chosen is not None and chosen >= len(prose.step.choices):  # the file has been edited since
        chosen = None
    scenes = (prose.step.before,) if chosen is None else prose.step.after
    controls = () if chosen is None else prose.step.controls  # a drag would answer the question
    with st.container(key="lesson"):
        with st.container(key="lesson-words", gap="xsmall"):
            words, sliders = st.container(gap="xsmall"), st.container()
            # The browser must have an answer before its explanation, which can take seconds.
            answers.offer_sheet(course)
            with words, explained_failures():
                _question_and_answer(prose, chosen, following[0] if following else None)
            with sliders:
                lesson_scenes.show_sliders(scenes, controls)
            live.scroll_if_requested()
        with st.container(key="lesson-picture", gap="xsmall"), explained_failures():
            lesson_scenes.show(scenes, has_sliders=bool(controls), is_asking=chosen is None)


def _lesson_menu(course: dict[str, Lesson], current: Lesson) -> None:
    # A new key closes it once a lesson is chosen.
    menu = st.popover("All lessons", key=f"contents-{list(course).index(current.name)}")
    with menu, st.container(key="lesson-list", gap="xxsmall"):
        for number, lesson in enumerate(course.values()):
            label = widgets.without_markdown(f"{number}. {lesson.title}")
            kind: Any = "primary" if lesson is current else "tertiary"
            _wide_button(label, type=kind, on_click=_open_and_focus, args=(lesson.name, 0))


def _show_prose(written: str, key: str, kind: str = "") -> None:
    """Show HTML with formulas, which `st.html` would drop. One line is not read as Markdown."""
    one_line = written.replace("\n", "&#10;").replace("\r", "&#13;")
    with st.container(key=key):
        st.markdown(f'<div class="gs-prose {kind}">{one_line}</div>', unsafe_allow_html=True)


def _question_and_answer(prose: Prose, chosen: int | None, following: Place | None) -> None:
    _show_prose(prose.question(), "lesson-text")
    if chosen is None:
        _choice_buttons(prose)
        return
    with st.container(), st.spinner("Computing…"):
        written, false_claims = prose.verdict(chosen) + prose.explanation(), prose.false_claims()
    _show_prose(written, "lesson-answer", "gs-answer")
    widgets.warnings(false_claims)
    with widgets.row():
        if following:
            label = "Next step" if following[0] == prose.lesson.name else "Next lesson"
            st.button(label, type="primary", on_click=_open_and_focus, args=following)
        else:
            st.page_link(PAGES["Data"], label="That was the last. Try your own data →")
        _offer_next_page(prose.step)
        st.button("Ask again", type="tertiary", on_click=_answer, args=(prose, None))


def _as_label(choice: str) -> str:
    """Typeset K_A and K_I, and escape prices, outside a choice's code and its formulas."""
    formula = r"\$\$.+?\$\$|(?<!\d)\$(?!\s)[^$]+(?<!\s)\$(?!\d)"

    def written(found: re.Match[str]) -> str:
        return rf"$\mathsf{{{found[1]}}}$" if found[1] else r"\$" if found[0] == "$" else found[0]

    return re.sub(rf"\\.|`[^`]+`|{formula}|\b(K_[AIM])\b|\$", written, choice)


def _choice_buttons(prose: Prose) -> None:
    with st.container(key="lesson-choices", gap="xxsmall"):
        widgets.paragraph("Your prediction:")
        for position in range(len(prose.step.choices)):
            label = _as_label(prose.choice_markdown(position))
            _wide_button(label, key=f"choice-{position}", on_click=_answer, args=(prose, position))


def _offer_next_page(step: Step) -> None:
    page, scene = page_after(step), lesson_scenes.with_slider_values(step.after[0])
    is_hidden = presenting.is_on() and not {*scene.views} <= {*presenting.views()}
    if page is None or (page == "Explore" and is_hidden) or not st.button(f"Open this in {page}"):
        return
    state.restore(scene.choice)
    table = scene.stages(state.shared_cache()).table_key
    st.session_state["picked"] = {"table": table, "row": scene.row}
    state.set_watching("learning" in scene.views)
    views = {"Compare": {"map": scene.map}, "Theory": {"section": "Theorem 3"}}
    state.view(page).update(views.get(page, {}))
    if scene.views[0] in ("space", "boundaries"):  # which are far down on Compare
        live.request_scroll(scene.views[0])
    st.switch_page(PAGES[page])
