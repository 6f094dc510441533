"""A small picture that can stand in any table: as shade characters in text, as an image in HTML."""

import base64
import html
import io
from collections.abc import Sequence
from typing import Self

import numpy as np

SHADES, MOST_LINES = "█▓▒░ ", 14


class Picture(str):
    """`pixels` are bytes over height × width × 3, with 0 for black."""

    pixels: np.ndarray
    caption: str

    def __new__(cls, pixels: np.ndarray, caption: str = "") -> Self:
        step = -(-len(pixels) // MOST_LINES)
        levels = (pixels[::step, ::step].mean(axis=2) * len(SHADES) / 256).astype(int)
        lines = ["".join(2 * SHADES[level] for level in line) for line in levels]
        self = super().__new__(cls, "\n".join([caption, *lines] if caption else lines))
        self.pixels, self.caption = pixels, caption
        return self

    def __getnewargs__(self) -> tuple[np.ndarray, str]:  # type: ignore[override]
        return self.pixels, self.caption

    @classmethod
    def side_by_side(cls, pictures: Sequence["Picture"], caption: str = "") -> Self:
        gap = [(0, 0), (0, len(pictures[0].pixels) // 4), (0, 0)]
        padded = [np.pad(each.pixels, gap, constant_values=255) for each in pictures]
        return cls(np.hstack(padded), caption)

    @property
    def address(self) -> str:
        """The picture as a PNG file, in an address."""
        from PIL import Image

        Image.fromarray(self.pixels).save(file := io.BytesIO(), "png")
        return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"

    @property
    def as_html(self) -> str:
        style = "height:2.8em;image-rendering:pixelated;vertical-align:middle;max-width:none"
        image = f'<img src="{self.address}" alt="picture" style="{style}">'
        return f"{image} {html.escape(self.caption)}"
