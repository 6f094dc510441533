"""The live view as one HTML file, which needs neither Python nor a network."""

import html
import json
from collections.abc import Iterator
from typing import Any

from goodsim.experiment.stages import Stages
from goodsim.live import assets, messages
from goodsim.live.precomputed import PackedMessages, precompute
from goodsim.methods.parameters import SIGMA, Parameter
from goodsim.text import listing
from goodsim.views.introduction import CREDIT_HTML
from goodsim.views.markup import markup
from goodsim.views.path import has_path, path_stops, why_not_live

PAGE_SHEET = assets.FOLDER / "page.css"


def document(kind: str, title: str, head: str, body: str, script: str, **content: Any) -> str:
    """Write a whole page. js/hosts/offline.js, which `script` loads, reads `kind` and `content`."""
    data = json.dumps({"kind": kind, **json.loads(messages.glossary()), **content}, allow_nan=False)
    inert = data.replace("<", r"\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)} · goodsim</title>
<link rel="icon" href="data:,">
{head}
{body}
<script type="application/json" id="page">{inert}</script>
{script}
</html>
"""


def live_sliders(stages: Stages) -> list[Parameter]:
    """List the sliders that a downloaded page has."""
    stages = stages.changed(solver="auto")
    names = list(path_stops(stages)) if has_path(stages) else []
    if stages.subject.space.has_width(stages.values) and SIGMA.name not in why_not_live(stages):
        names.append(SIGMA.name)
    return [each for name, each in stages.subject.sliders.items() if name in names]


def about_sliders(stages: Stages) -> str:
    """Say which sliders a downloaded page has, and why it lacks one that it usually has."""
    method, live = stages.subject, live_sliders(stages)
    usual = [*path_stops(stages), *[SIGMA.name] * method.space.has_width(stages.values)]
    expected = [each for name, each in method.sliders.items() if name in usual]
    lacking = [each.short_name for each in expected if each not in live]
    if method.as_given or not method.is_sllc:
        reason = f"{method.name} would have to be fitted anew at each position"
    else:
        reason = "this problem is too large to solve beforehand at each position"
    if not live:
        return f"The page has no sliders, because {reason}."
    has = f"The page has sliders for {listing([each.short_name for each in live])}."
    return f"{has} It has none for {listing(lacking)}, because {reason}." if lacking else has


def _cell(stages: Stages) -> Iterator[str]:
    yield messages.scene(stages, messages.Layout(has_card=True))
    yield messages.rivals(stages)
    yield messages.point(stages, None)


def web_page(stages: Stages, name: str) -> str:
    """Write the page for these settings. `name` is the dataset's."""
    stages = stages.changed(solver="auto")  # which finds the same A
    live, parts = live_sliders(stages), PackedMessages()
    shown = precompute(stages, live, _cell, parts)
    still = [each for each in stages.subject.sliders.values() if each not in live]
    fixed = [f"{each.short_name} = {each.text(stages.values[each.name])}" for each in still]
    sliders = html.escape(about_sliders(stages))
    about = f"{sliders} Every position is an exact solve, with" if live else "It is solved with"
    warning = "" if live else f'<p class="gs-warning">{sliders} The goodsim app has them all.</p>'
    packed = "\n".join(
        f'<script type="text/plain" id="part-{key}">{part}</script>' for key, part in parts.items()
    )
    body = f"""<main>
<h1>The similarity {markup(stages.subject.name)}, on {html.escape(name)}</h1>
<p>{about} {html.escape(listing(fixed))}. Made with goodsim, after {CREDIT_HTML}.</p>
{warning}
<div id="sliders"></div>
<div id="views"></div>
</main>
{packed}"""
    style = f"<style>{assets.style(PAGE_SHEET)}</style>"
    script = f"<script>{assets.script('offline')}</script>"
    return document("download", name, style, body, script, precomputed=shown)
