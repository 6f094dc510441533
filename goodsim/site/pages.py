"""The HTML of the site's pages."""

import html
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from goodsim.datasets.catalog import CATALOG
from goodsim.lessons.files import Lesson
from goodsim.lessons.prose import Prose
from goodsim.live.answers import outline
from goodsim.live.page import document
from goodsim.views.introduction import INTRODUCTION_HTML, INVITATION, REFERENCE
from goodsim.views.markup import markup, terms_html

INDEX, PLAYGROUND, LESSON_FOLDER, PART_FOLDER = "index.html", "playground.html", "lessons", "data"
SCRIPT, STYLE = "goodsim.js", "goodsim.css"
NEEDS_THE_APP = (
    "Your own tables, drawing points, every setting at once, and the pages that compare, tune and "
    "check the paper need the full goodsim app, which runs on Python."
)


def _page(kind: str, title: str, main: str, version: str, **content: Any) -> str:
    """Write a page with the navigation. `version` keeps browsers from using an old script."""
    top = "../" if kind == "lesson" else ""
    current = {kind: ' aria-current="page"'}
    body = f"""<nav class="gs-nav" aria-label="Site">
<span class="gs-brand">goodsim</span>
<a data-site href="{top}{INDEX}"{current.get("index", "")}>Lessons</a>
<a data-site href="{top}{PLAYGROUND}"{current.get("playground", "")}>Playground</a>
<button type="button" popovertarget="terms">Terms</button>
<dl id="terms" popover tabindex="0">{terms_html()}</dl>
</nav>
<main class="gs-{kind}-page" data-parts="{top}{PART_FOLDER}">
<noscript><p class="gs-warning">Turn on JavaScript: the pictures need it.</p></noscript>
{main}
</main>"""
    style = f'<link rel="stylesheet" href="{top}{STYLE}?{version}">'
    script = f'<script src="{top}{SCRIPT}?{version}"></script>'
    return document(kind, title, style, body, script, **content)


def lesson_file(lesson: Lesson) -> str:
    return f"{LESSON_FOLDER}/{lesson.name}.html"


def link_after(course: Sequence[Lesson], number: int, at: int) -> tuple[str, str]:
    """Give the text and address of the link from a step to what follows it."""
    if at + 1 < len(course[number].steps):
        return "Next step", f"#step={at + 2}"
    if number + 1 < len(course):
        return "Next lesson", f"../{quote(lesson_file(course[number + 1]))}"
    return "That was the last. Go to the playground", f"../{PLAYGROUND}"


def index_page(course: Sequence[Lesson], cover: Mapping[str, Any], version: str) -> str:
    items = "\n".join(
        f'<li><a data-site href="{quote(lesson_file(lesson))}"><b>{number}</b>'
        f'<span>{markup(lesson.title)}</span><small class="gs-progress"></small></a></li>'
        for number, lesson in enumerate(course)
    )
    body = f"""<div>
<h1>Learning what is similar</h1>
<p class="gs-lead">{INTRODUCTION_HTML} Each lesson asks you to predict, and then shows you. You need
not have read the paper.</p>
<p class="gs-onward"><a data-site class="gs-go" href="{quote(lesson_file(course[0]))}">Start</a>
<a data-site href="{PLAYGROUND}">Open the playground</a></p>
<ol class="gs-course">
{items}
</ol>
<div id="answers"></div>
</div>
<div class="gs-cover"><div id="views"></div><div id="sliders"></div></div>
<footer><p>{NEEDS_THE_APP}</p><p>{html.escape(REFERENCE)}</p></footer>"""
    return _page("index", "Lessons", body, version, course=outline(course), cover=cover)


def step_html(prose: Prose, following: tuple[str, str]) -> str:
    """Write a step's text, both before and after its answer. The script shows one of the two."""
    positions = range(len(prose.step.choices))
    button = '<button type="button" data-choice="{}">{}</button>'
    choices = "\n".join(button.format(said, prose.choice(said)) for said in positions)
    verdicts = "".join(f'<div data-said="{said}">{prose.verdict(said)}</div>' for said in positions)
    warnings = "".join(f'<p class="gs-warning">{markup(each)}</p>' for each in prose.false_claims())
    words, address = following
    # Only a link to another page needs to carry the answers.
    carrying = "" if address.startswith("#") else " data-site"
    return f"""<template id="step-{prose.at + 1}">
<div class="gs-prose">{prose.question()}</div>
<div data-asking class="gs-choices" role="group" aria-label="Your prediction">
<p class="gs-reading">Your prediction:</p>
{choices}
</div>
<div data-answered>
<div class="gs-prose gs-answer" tabindex="-1">{verdicts}{prose.explanation()}</div>{warnings}
<p class="gs-onward"><a{carrying} class="gs-go" href="{address}">{words}</a>
<button type="button" data-again>Ask again</button></p>
</div>
</template>"""


def lesson_page(
    course: Sequence[Lesson], number: int, templates: str, steps: Sequence[object], version: str
) -> str:
    lesson = course[number]
    links = "".join(f'<a href="#step={at}">Step {at}</a>' for at in range(1, len(steps) + 1))
    body = f"""<header>
<h1><small>Lesson {number}</small> {markup(lesson.title)}</h1>
<nav class="gs-steps" aria-label="Steps">{links}</nav>
</header>
<div class="gs-lesson">
<div class="gs-words">
<div id="talk" tabindex="-1"></div><div id="sliders"></div><div id="answers"></div>
</div>
<div id="views" class="gs-picture"></div>
</div>
{templates}"""
    content = {"course": outline(course), "name": lesson.name, "steps": steps}
    return _page("lesson", lesson.title, body, version, **content)


def playground_page(sets: Mapping[str, Mapping[str, Any]], version: str) -> str:
    options = "".join(f'<option value="{key}">{CATALOG[key].title}</option>' for key in sets)
    body = f"""<h1>{INTRODUCTION_HTML} {INVITATION}</h1>
<div class="gs-playground">
<div class="gs-words">
<div class="gs-live">
<label class="gs-setting"><b>Dataset</b><select id="dataset">{options}</select></label>
</div>
<p id="about" class="gs-reading"></p>
<div id="sliders"></div>
<p class="gs-reading">The Shape menu, above the matrix, switches the penalty. Every picture was
solved exactly, beforehand: none is an approximation between two others.</p>
<p class="gs-reading">{NEEDS_THE_APP}</p>
</div>
<div id="views"></div>
</div>"""
    return _page("playground", "Playground", body, version, sets=sets)
