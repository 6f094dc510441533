"""The live view as one HTML file, which needs neither Python nor a network."""

import html
from string import Template

from goodsim.experiment.stages import Stages
from goodsim.live import assets, messages
from goodsim.methods.parameters import SLIDERS
from goodsim.text import listing, number
from goodsim.views.path import live_stops, why_not_live

_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$name · goodsim</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; }
body { max-width: 76rem; margin: 0 auto; padding: 0.6rem 1rem; font: 15px system-ui, sans-serif; }
h1 { font-size: 1.3rem; margin: 0; }
body > p { margin: 0.2rem 0 0.5rem; }
$style
</style>
<h1>A learned similarity, on $name</h1>
<p>$about</p>
<main></main>
<script type="application/json" id="messages">$messages</script>
<script type="module">
$module
start({
  parent: document.querySelector("main"),
  messages: JSON.parse(document.getElementById("messages").textContent),
});
</script>
</html>
""")


def web_page(stages: Stages, name: str) -> str:
    stages = stages.changed(solver="auto")  # which finds the same A
    obstacle, settings = why_not_live(stages), stages.settings
    fixed = [
        f"{knob.symbol} = {number(getattr(settings, setting))}"
        for setting, knob in SLIDERS.items()
        if obstacle or setting not in live_stops(stages)
    ]
    parts = [messages.glossary(), messages.scene(stages), messages.rivals(stages)]
    if not obstacle:
        sliders = messages.controls(settings, live_stops(stages), can_play=True, is_offline=True)
        parts = [sliders, *parts, messages.path(stages)]
    invitation = "" if obstacle else "Drag β or γ: every position is an exact solve. "
    return _PAGE.substitute(
        name=html.escape(name),
        about=f"{invitation}Made with goodsim, at {listing(fixed)}. Click a symbol to look it up.",
        style=assets.style(),
        messages=f"[{','.join(parts)}]".replace("<", r"\u003c"),
        module=assets.module(),
    )
