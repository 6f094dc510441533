"""Film the README's animation: β dragged in the running app."""

import io

from PIL import Image

from scripts.driving import ROOT, Visitor, chromium, serve

# Stops of β: from where it opens, down to overfitting, up to underfitting, and back.
STOPS = [*range(28, 8, -1), *range(8, 42), *range(42, 28, -1)]
FRAME_MS, PAUSE_MS = 110, 1500


def main() -> None:
    frames = []
    with serve() as address, chromium() as browser:
        visitor = Visitor(browser, address)
        with visitor.holding("beta") as drag:
            visitor.page.locator("[data-knob=beta][data-missing='0']").wait_for()
            for stop in STOPS:
                drag(stop)
                frames.append(Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB"))
    # One palette, from the whole film, keeps what does not move out of the later frames.
    strip = Image.new("RGB", (frames[0].width, 3 * frames[0].height))
    for position, at in enumerate((0, 20, 52)):
        strip.paste(frames[at], (0, position * frames[0].height))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [PAUSE_MS, *[FRAME_MS] * len(rest)]
    first.save(
        ROOT / "docs" / "explore.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
