"""A lecturer's words stay words, and their images come from their own folder."""

import base64
import re

import pytest

from goodsim.lessons.files import read_lesson
from goodsim.lessons.prose import Prose
from goodsim.ui.lessons import _as_label
from tests.samples import DOT, LESSON


@pytest.fixture
def question(tmp_path):
    folder = tmp_path / "lessons"
    (folder / "my pictures").mkdir(parents=True)
    for path in (folder / "my pictures" / "dot.svg", tmp_path / "outside.svg", folder / "key.txt"):
        path.write_text(DOT, "utf-8")
    (folder / "link.svg").symlink_to(tmp_path / "outside.svg")
    (folder / "huge.png").write_bytes(bytes(2_000_001))

    def written(text):
        (folder / "mine.md").write_text(LESSON.replace("{before.norm}", text), "utf-8")
        prose = Prose(read_lesson(folder / "mine.md"), 0)
        return prose.question(), prose.problems

    return written


@pytest.mark.parametrize("address", ["<my pictures/dot.svg>", "./my%20pictures/dot.svg"])
def test_an_image_of_the_lessons_own_is_embedded(question, address):
    written, problems = question(f'![A "dot"]({address})')
    source = f"data:image/svg+xml;base64,{base64.b64encode(DOT.encode()).decode()}"
    assert f'<img src="{source}" alt="A &quot;dot&quot;">' in written
    assert problems == []


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("../outside.svg", "into the lesson's folder"),
        ("%2e%2e/outside.svg", "into the lesson's folder"),
        ("link.svg", "into the lesson's folder"),
        ("/outside.svg", "into the lesson's folder"),
        ("https://example.invalid/dot.png", "into the lesson's folder"),
        ("//example.invalid/dot.png", "into the lesson's folder"),
        ("key.txt", "Use a PNG"),
        ("missing.png", "no such file"),
        ("huge.png", "smaller than 2 MB"),
        ("a%00.png", "cannot be read"),
    ],
)
def test_any_other_image_gives_way_to_the_reason(question, address, words):
    written, (problem,) = question(f"![A dot]({address})")
    assert "<img" not in written
    assert "is not shown" in written
    assert words in problem


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        r"\`<img src=x>`",
        r"$\text{<img src=x>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{background:url(x)}{y}$",
        r"$\frac{<img src=x>$",
        "[press](javascript:alert(1))",
        "![far][there]\n\n[there]: https://example.invalid/dot.png\n\n",
        "</template><script>alert(1)</script>",
    ],
)
def test_text_opens_no_tag_and_fetches_nothing(question, text):
    tags = " ".join(re.findall(r"<[^>]*>", question(text)[0]))
    assert not re.search(r"img|script\b|template|href|src=|style=", tags)


def test_formulas_become_mathml(question):
    written, _ = question("$a < \\beta$\n\n$$\\begin{aligned} x &= \\frac{1}{2} \\end{aligned}$$\n")
    assert "<mi>a</mi><mo>&lt;</mo><mi>β</mi>" in written
    assert all(part in written for part in ('display="block"', "<mtable", "<mfrac>"))


@pytest.mark.parametrize(
    ("latex", "letters"),
    [(r"\R^d", "ℝd"), (r"\mathbf{Ax}", "𝐀𝐱"), (r"\bm{\mu}", "𝝁"), (r"\lang\mathcal L", "⟨ℒ")],
)
def test_what_katex_drew_is_drawn_in_any_browser(question, latex, letters):
    (formula,) = re.findall("<math.*</math>", question(f"${latex}$")[0])
    assert re.sub("<[^>]+>", "", formula) == letters


def test_a_bare_address_is_a_link_and_a_file_name_is_not(question):
    written, _ = question("https://example.org/a or mine.md")
    assert re.findall('href="([^"]+)"', written) == ["https://example.org/a"]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("$5 and $10", r"\$5 and \$10"),
        ("from $5-$10", r"from \$5-\$10"),
        ("5$ or 10$ each", r"5\$ or 10\$ each"),
        ("$x^2$ for $3", r"$x^2$ for \$3"),
    ],
)
def test_dollars_follow_pandocs_rule(question, text, label):
    html, _ = question(text)
    assert (html.count("<math"), html.count("$")) == (text.count("^"), label.count(r"\$"))
    assert _as_label(text) == label
