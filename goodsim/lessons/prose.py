"""A step's words, with its numbers filled in, as HTML for the app and for the site."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.lessons.files import QUOTED_VALUE, Lesson, Step
from goodsim.lessons.formulas import mathml
from goodsim.lessons.values import Values
from goodsim.text import shortened
from goodsim.views.markup import markup

MOST_IMAGE_MEGABYTES = 2
# Media subtypes by suffix. In an <img>, an SVG can neither run a script nor fetch anything.
_IMAGE_TYPES = {f".{kind}": kind for kind in ("png", "jpeg", "gif", "webp")}
_IMAGE_TYPES |= {".jpg": "jpeg", ".svg": "svg+xml"}


def _embedded_image(address: str, folder: Path) -> str:
    """Give an image in the lesson's folder as a data address. Raises DataError for any other."""
    elsewhere = DataError("Put the file into the lesson's folder, and give its name.")
    try:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            raise elsewhere
        path = (folder / unquote(parts.path)).resolve()  # a link is judged by where it leads
        if not path.is_relative_to(folder.resolve()):
            raise elsewhere
        if not (kind := _IMAGE_TYPES.get(path.suffix.lower())):
            raise DataError("Use a PNG, JPEG, GIF, WebP or SVG file.")
        if not path.is_file():
            raise DataError("The lesson's folder has no such file.")
        if path.stat().st_size > MOST_IMAGE_MEGABYTES * 1e6:
            raise DataError(f"Make the file smaller than {MOST_IMAGE_MEGABYTES} MB.")
        content = path.read_bytes()
    except DataError:
        raise
    except (OSError, ValueError, RuntimeError):
        raise DataError("The file cannot be read. Check its name and its permissions.") from None
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _text(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return markup(tokens[at].content)


def _image(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    address, prose = str(tokens[at].attrs["src"]), env["prose"]
    try:
        source = _embedded_image(address, prose.lesson.path.parent)
    except DataError as error:
        problem = f"The image {shortened(unquote(address), 60)!r} is not shown. {error}"
        prose.problems.append(f"{prose.lesson.path.name}: {problem}")
        return f'<span class="gs-warning">{html.escape(problem)}</span>'
    return f'<img src="{source}" alt="{html.escape(tokens[at].content)}">'


def _formula(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, is_block=options["display_mode"])


@cache
def _markdown() -> MarkdownIt:
    """Make the Markdown parser. It shows a lecturer's own HTML as text."""
    parser = MarkdownIt("commonmark", {"html": False, "linkify": True})
    parser.enable(["table", "strikethrough", "linkify"])
    assert parser.linkify
    parser.linkify.set({"fuzzy_link": False})  # or "mine.md" would be an address in Moldova
    pandoc = {"allow_space": False, "allow_digits": False}  # so that $5 and $10 are prices
    options = {"allow_labels": False, "double_inline": True, "renderer": _formula}
    parser.use(dollarmath_plugin, **options, **pandoc)
    parser.add_render_rule("text", _text)
    parser.add_render_rule("image", _image)
    return parser


@dataclass(frozen=True)
class Prose:
    """The words of one step. `problems` gathers the images that could not be shown."""

    lesson: Lesson
    at: int
    cache: WorkCache | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.at]

    @property
    def values(self) -> Values:
        return Values(self.step.before, self.step.after, self.cache)

    def filled(self, text: str) -> str:
        """Replace each quoted name, such as {after.accuracy}, with its value."""
        # At the start of a line, "1." would open a list.
        unbroken = re.sub(rf"(?<=\S)\n(?={QUOTED_VALUE.pattern})", " ", text)
        return QUOTED_VALUE.sub(lambda found: self.values.written(found[1]), unbroken)

    def _html(self, text: str) -> str:
        return str(_markdown().render(self.filled(text), {"prose": self}))

    def _line(self, text: str) -> str:
        return str(_markdown().renderInline(self.filled(text), {"prose": self}))

    def question(self) -> str:
        opening = self._html(self.lesson.introduction) if self.at == 0 else ""
        title = f'<h3 class="gs-step">{self._line(self.step.title)}</h3>'
        return f"{opening}{title}{self._html(self.step.question)}"

    def choice_markdown(self, position: int) -> str:
        """Give a choice as Markdown without images, for a button's label."""
        return self.filled(self.step.choices[position]).replace("![", "! [")

    def choice(self, position: int) -> str:
        return self._line(self.choice_markdown(position))

    def verdict(self, said: int) -> str:
        texts = (self.choice_markdown(each).rstrip(".") for each in (self.step.right, said))
        right, chosen = map(self._line, texts)
        if said == self.step.right:
            return f"<p><strong>Right: {right}.</strong></p>"
        missed = f'<p class="gs-missed">Not quite. You chose “{chosen}”.</p>'
        return f"{missed}<p><strong>The answer: {right}.</strong></p>"

    def explanation(self) -> str:
        return self._html(self.step.answer)

    def false_claims(self) -> list[str]:
        return [
            f"{self.lesson.path.name}, line {line}: The claim {claim!r} does not hold here."
            for claim, line in self.step.claims.items()
            if not self.values.holds(claim)
        ]
