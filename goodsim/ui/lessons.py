"""The Lessons page: which step is open, its question and its answer."""

import os
import re
from contextlib import suppress
from pathlib import Path

import streamlit as st

from goodsim.errors import DataError
from goodsim.lessons.files import (
    FOLDER_VARIABLE,
    QUOTED_VALUE,
    Lesson,
    Step,
    lesson_files,
    read_lesson,
)
from goodsim.lessons.values import Values
from goodsim.paths import LESSONS
from goodsim.ui import lesson_scenes, presenting, session, sharing, state, widgets
from goodsim.ui.page import PAGES, explained_failures, open_page

_CODE_OR_MATHEMATICS = re.compile(
    r"(```[^`]*```|`[^`\n]*`|\$\$[^$]*\$\$|\$[^$\n]*\$|\]\([^)\n]*\))"
)


def _shelf() -> tuple[dict[str, Lesson], list[DataError]]:
    """The lecturer's own follow ours. They are read at each visit, so an edit shows at once."""
    found: dict[str, Lesson] = {}
    mistakes, paths = [], lesson_files(LESSONS)
    if own := os.environ.get(FOLDER_VARIABLE):
        try:
            paths += lesson_files(Path(own))
        except DataError as error:
            mistakes.append(error)
    for path in paths:
        try:
            found[path.stem] = read_lesson(path)
        except DataError as error:
            mistakes.append(error)
    return found, mistakes


def _go(name: str, step: int) -> None:
    st.session_state["lesson"] = (name, step)
    lesson_scenes.forget_moves()


def _follow(view: dict[str, str], shelf: dict[str, Lesson]) -> None:
    """Go to the step that an address names, with its answer and its sliders."""
    name, step = view.get("lesson", next(iter(shelf))), view.get("step", "1")
    steps = [str(at + 1) for at in range(len(shelf[name].steps))] if name in shelf else []
    if step not in steps:
        sharing.notify(["The link's lesson or step is not here, so this starts from the top."])
        _go(name, 0)
        return
    at = steps.index(step)
    choices = {str(each + 1): each for each in range(len(shelf[name].steps[at].choices))}
    _answer((name, at), choices.get(view.get("answer", "")))
    for move in view.get("moved", "").split(","):
        slider, _, value = move.partition(":")
        if slider in shelf[name].steps[at].controls:
            with suppress(ValueError):
                st.session_state["lesson moves"][slider] = float(value)
    st.session_state["lesson"] = (name, at)


def _position(shelf: dict[str, Lesson]) -> tuple[Lesson, int]:
    if "lesson" not in st.session_state:
        _follow(st.session_state["lesson view"], shelf)
    name, at = st.session_state["lesson"]
    lesson = shelf.get(name, next(iter(shelf.values())))
    return lesson, min(at, len(lesson.steps) - 1)


def _view(lesson: Lesson, at: int) -> dict[str, str]:
    """This page's part of the address."""
    said, moves = _answers().get((lesson.name, at)), st.session_state["lesson moves"]
    view = {
        "lesson": lesson.name,
        "step": str(at + 1),
        "answer": "" if said is None else str(said + 1),
        "moved": ",".join(f"{slider}:{value}" for slider, value in moves.items()),
    }
    return {name: text for name, text in view.items() if text}


def lessons() -> None:
    session.begin()
    if st.session_state.get("page") != "Lessons":
        lesson_scenes.forget_moves()
    shelf, mistakes = _shelf()
    lesson, at = _position(shelf)
    st.session_state["lesson view"] = _view(lesson, at)
    names = list(shelf)
    open_page(
        "Lessons",
        f"Lesson {names.index(lesson.name) + 1} of {len(names)}. Predict first, then look. "
        "Click any symbol for its meaning.",
    )
    _contents(shelf, lesson)
    with st.container():
        for mistake in mistakes:
            widgets.failure(mistake)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
        st.html(f'<h2 class="gs-claim">{widgets.markup(lesson.title)}</h2>')
        if presenting.is_on():
            widgets.menu(
                "Lesson",
                {name: f"Lesson {place}" for place, name in enumerate(names, start=1)},
                widgets.bound("lesson-name", lesson.name, lambda name: _go(name, 0)),
                label_visibility="collapsed",
                width=170,
            )
        st.segmented_control(
            "Step",
            range(len(lesson.steps)),
            format_func=lambda position: f"Step {position + 1}",
            required=True,
            label_visibility="collapsed",
            **widgets.bound("step", at, lambda position: _go(lesson.name, position)),
        )
    following = [(lesson.name, at + 1)] if at + 1 < len(lesson.steps) else []
    following += [(name, 0) for name in names[names.index(lesson.name) + 1 :]]
    with explained_failures():
        _step(lesson, at, following[0] if following else None)


def _contents(shelf: dict[str, Lesson], current: Lesson) -> None:
    if presenting.is_on():
        return
    with st.sidebar, st.container(key="lesson-list", gap="xxsmall"):
        for position, lesson in enumerate(shelf.values(), start=1):
            st.button(
                widgets.without_markdown(f"{position}. {lesson.title}"),
                type="primary" if lesson is current else "secondary",
                width="stretch",
                wrap=True,
                on_click=_go,
                args=(lesson.name, 0),
            )


def _filled(text: str, values: Values) -> str:
    # At the start of a line, "1." would open a list.
    unbroken = re.sub(rf"(?<=\S)\n(?={QUOTED_VALUE.pattern})", " ", text)
    return QUOTED_VALUE.sub(lambda found: values.written(found[1]), unbroken)


def _prose(text: str) -> None:
    """Markdown, in which symbols open the glossary and a lecturer's own HTML stays text."""
    pieces = _CODE_OR_MATHEMATICS.split(text)
    pieces[::2] = [widgets.marked(piece.replace("<", "&lt;")) for piece in pieces[::2]]
    # A space after "<" changes nothing in mathematics, and opens no tag.
    pieces[1::2] = [
        piece if piece[0] == "`" else piece.replace("<", "< ") for piece in pieces[1::2]
    ]
    st.markdown("".join(pieces), unsafe_allow_html=True)


def _answers() -> dict[tuple[str, int], int | None]:
    return st.session_state.setdefault("answers", {})


def _answer(key: tuple[str, int], choice: int | None) -> None:
    _answers()[key] = choice
    lesson_scenes.forget_moves()


def _step(lesson: Lesson, at: int, following: tuple[str, int] | None) -> None:
    step, key = lesson.steps[at], (lesson.name, at)
    said = _answers().get(key)
    values = Values(step.before, step.after, state.shared_cache())
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="lesson-text"):
        opening = f"{lesson.introduction}\n\n" if at == 0 else ""
        title = step.title + "." * (step.title[-1:] not in ".?!")
        _prose(f"{opening}**{title}** {_filled(step.question, values)}")
    scenes = (step.before,) if said is None else step.after
    with right, st.container(gap="xsmall"):
        if said is None:
            with st.container(key="lesson-choices", gap="xxsmall"):
                widgets.paragraph("Your prediction:")
                for position, choice in enumerate(step.choices):
                    label = re.sub(r"\bK_[AI]\b", r"$\\mathsf{\g<0>}$", _filled(choice, values))
                    st.button(
                        label,
                        key=f"choice-{position}",
                        wrap=True,
                        width="stretch",
                        on_click=_answer,
                        args=(key, position),
                    )
        else:
            _verdict(lesson, step, said, values)
        with st.container(horizontal=True, gap="xsmall"):
            if said is not None and following:
                label = "Next step" if following[0] == lesson.name else "Next lesson"
                st.button(label, type="primary", on_click=_go, args=following)
            if said is not None and not following:
                st.page_link(PAGES["Data"], label="That was the last. Try your own data →")
            if st.button(
                "Open this in Explore", type="secondary" if said is not None else "tertiary"
            ):
                state.restore(lesson_scenes.moved(scenes[len(scenes) // 2]).choice)
                st.switch_page(PAGES["Explore"])
            if said is not None:
                st.button("Ask again", type="tertiary", on_click=_answer, args=(key, None))
    lesson_scenes.show(scenes, step.controls)


def _verdict(lesson: Lesson, step: Step, said: int, values: Values) -> None:
    right = step.choices[step.right].rstrip(".")
    verdict = f"**{'Yes' if said == step.right else 'Not quite. The answer'}: {right}.**"
    with st.spinner("Computing…"):
        text = _filled(f"{verdict}\n\n{step.answer}", values)
        false = [
            f"{lesson.path.name}, line {line}: The claim {claim!r} does not hold here."
            for claim, line in step.claims.items()
            if not values.holds(claim)
        ]
    with st.container(key="lesson-answer"):
        _prose(text)
    if false:
        widgets.warnings(false)
