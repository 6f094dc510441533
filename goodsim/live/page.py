"""The live view as one HTML file, which needs neither Python nor a network."""

import html
from string import Template

from goodsim.experiment.stages import Stages
from goodsim.live import assets, messages
from goodsim.text import listing
from goodsim.views.path import has_path, path_stops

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
<h1>The similarity $method, on $name</h1>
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
    live, sliders = path_stops(stages) if has_path(stages) else {}, stages.subject.sliders
    fixed = [
        f"{each.short_name} = {each.text(stages.values[setting])}"
        for setting, each in sliders.items()
        if setting not in live
    ]
    scene, invitation = messages.scene(stages, messages.Layout(has_card=True)), ""
    parts = [messages.glossary(), scene, messages.rivals(stages), messages.point(stages, None)]
    if live:
        controls = messages.controls(
            map(sliders.__getitem__, live), stages.values, can_play=True, is_offline=True
        )
        parts = [controls, *parts, messages.path(stages)]
        invitation = "Drag β or γ: every position is an exact solve. "
    about = f"{invitation}Made with goodsim, at {listing(fixed)}. Click a symbol to look it up."
    return _PAGE.substitute(
        name=html.escape(name),
        about=html.escape(about),
        method=html.escape(stages.subject.name),
        style=assets.style(),
        messages=f"[{','.join(parts)}]".replace("<", r"\u003c"),
        module=assets.module(),
    )
