"""Film the README's animation: σ and β dragged on Explore, and then a lesson's map of space."""

import io
from collections.abc import Iterator

from PIL import Image

from scripts.driving import ROOT, Visitor, chromium, serve

# Each slider's stops, from where it opens: to one side, to the other, and back.
DRAGS = {
    "sigma": [*range(16, 10, -1), *range(10, 22), *range(22, 15, -1)],
    "beta": [*range(28, 10, -2), *range(10, 40, 2), *range(40, 27, -2)],
}
LESSON = "Lessons?lesson=0-why&step=1&answer=3"
TRANSITION = range(0, 41, 2)
FRAME_MS, PAUSE_MS = 130, 1600


def film(visitor: Visitor, address: str) -> Iterator[tuple[Image.Image, int]]:
    """Give each frame, and how long it stays."""

    def frame(is_pause: bool) -> tuple[Image.Image, int]:
        picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
        return picture, PAUSE_MS if is_pause else FRAME_MS

    yield frame(is_pause=True)
    for name, stops in DRAGS.items():
        with visitor.holding(name) as drag:
            visitor.page.locator(f"[data-slider={name}][data-missing='0']").wait_for()
            for stop in stops:
                drag(stop)
                yield frame(is_pause=False)
    visitor.open(f"{address}/{LESSON}")
    for stop in TRANSITION:
        visitor.widget("transition").get_by_role("slider").fill(str(stop))
        yield frame(is_pause=stop in (TRANSITION[0], TRANSITION[-1]))


def main() -> None:
    with serve() as address, chromium() as browser:
        visitor = Visitor(browser, address, reduced_motion="reduce")
        frames, durations = zip(*film(visitor, address), strict=True)
    # One palette, from the whole film, keeps what does not move out of the later frames.
    samples = frames[:: len(frames) // 5]
    strip = Image.new("RGB", (frames[0].width, len(samples) * frames[0].height))
    for position, sample in enumerate(samples):
        strip.paste(sample, (0, position * sample.height))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    path = ROOT / "docs" / "explore.gif"
    first.save(path, save_all=True, append_images=rest, duration=list(durations), loop=0)


if __name__ == "__main__":
    main()
