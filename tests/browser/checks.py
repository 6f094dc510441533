import re

import numpy as np
import pytest
from playwright.sync_api import expect

from goodsim.datasets.catalog import CATALOG
from goodsim.experiment.run import headline
from goodsim.live.card import LONGEST_NAME
from goodsim.text import number, short_names
from goodsim.views import captions, point
from goodsim.views.decision import decision_view
from goodsim.views.matrix import matrix_view
from scripts.driving import PATIENCE_MS, ROOT

# `make test-slow` takes a sample: a generated set, and a real one of three classes.
EVERY_DATASET = [
    pytest.param(name, marks=[pytest.mark.slow] if name == "iris" else []) for name in CATALOG
]


def assert_sound(visitor, n_charts):
    assert (
        visitor.text("[data-testid=stException], [data-testid=stAlert], .gs-failure, .katex-error")
        == ""
    )
    assert visitor.page.locator(".gtitle, .gs-chart:visible").count() == n_charts
    assert not re.search(r"\b(nan|inf|None)\b|not be the optimum", visitor.text())


def enlarge(page, view=None):
    """Give one view the whole board. With no `view`, go back to all."""
    if page.locator(".gs-enlarged").count():
        page.get_by_label("Back to all views").click()
        expect(page.locator(".gs-enlarged")).to_have_count(0)
    if view:
        page.get_by_label(f"Enlarge the {view} view").click()
        expect(page.locator(".gs-enlarged")).to_have_count(1)


def serious_faults(page, scope="body"):
    """What axe-core finds serious or critical, within a selector."""
    page.evaluate((ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8"))
    found = page.evaluate("scope => axe.run(scope, {resultTypes: ['violations']})", scope)
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary']}"
        for fault in found["violations"]
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def assert_illustrated(page):
    """The page shows ILLUSTRATED_LESSON's own image and its formula, and its HTML as text."""
    assert page.locator(".gs-prose img").evaluate("image => image.naturalWidth") == 10
    fraction = page.locator(".gs-prose math mfrac")
    assert fraction.evaluate("fraction => fraction instanceof MathMLElement")
    for words in ("<img src=x>", "'/far.png' is not shown"):
        expect(page.locator(".gs-prose").first).to_contain_text(words)


MOVE = "(slider, stop) => { slider.value = stop; slider.dispatchEvent(new Event('input')); }"
_DRAWN = """() => {
  const {frame, gamma} = document.querySelector(".gs-dashboard").drawn;
  const {left, right, diagonal, scores} = frame;
  return [gamma, ...[left, right, diagonal, scores].map(values => [...(values ?? [])])];
}"""


def assert_shows(page, result):
    """The board's numbers, words, matrix and scores are those of this run."""

    def text(selector):
        return "".join(page.locator(selector).all_text_contents())

    expect(page.locator(".gs-figures")).to_have_text(
        "".join(map("".join, headline(result))), timeout=PATIENCE_MS
    )
    expect(page.locator(".gs-behind")).to_have_count(0, timeout=PATIENCE_MS)
    assert text("[data-view=matrix] .gs-title").endswith(number(matrix_view(result).norm))
    assert captions.margins(result, overlay=False) in text("[data-view=margins] > .gs-reading")
    gamma, left, right, diagonal, scores = page.evaluate(_DRAWN)
    size = len(matrix_view(result).values)
    left, right = (np.reshape(part, (size, len(part) // size)) for part in (left, right))
    A = gamma * (left @ right.T + np.diag(diagonal or np.zeros(size)))
    assert np.linalg.norm(A - matrix_view(result).values) <= 1e-3 * matrix_view(result).norm
    np.testing.assert_allclose(scores, decision_view(result).scores, atol=1e-2, rtol=1e-3)


def assert_explains(page, stages, row, rank=0, has_python=True):
    """The card is about this row at these settings, and about its score of this rank."""

    def assert_texts(selector, texts):
        expect(page.locator(selector)).to_have_text(texts, timeout=PATIENCE_MS)

    labels, X = stages.split.labels, stages.dataset.X
    explained, names = point.score_effects(stages, row), short_names(labels.names, LONGEST_NAME)
    chart = point.effect_chart(explained[rank])
    if has_python:
        assert_texts(".gs-effects .gs-reading b", [chart.baseline, chart.total, chart.score])
        assert_texts(".gs-effects td:last-child", [bar.effect for bar in chart.bars])
        assert_texts(".gs-effects caption [data-side='1']", f"towards {names[chart.code]}")
        sides = page.locator(".gs-effects td > [data-side]").evaluate_all(
            "bars => bars.map(bar => bar.dataset.side === '1')"
        )
        assert sides == [bar.length > 0 for bar in chart.bars]
    else:
        assert_texts(".gs-notice", re.compile("goodsim app or in a notebook"))
    finders = [point.nearest_rows, point.most_similar_rows] if has_python else [point.nearest_rows]
    others = np.ravel([find(stages, np.array([row]), 3)[0] for find in finders])
    assert_texts(".gs-nearest thead button", list(map(str, others)))
    (cells,) = point.cells_of(stages.dataset, [row], X.shape[1])
    assert_texts(".gs-nearest tbody td:nth-child(2)", [cell or "missing" for cell in cells])
    (predicted,) = stages.trained(stages.subject).value.predicted
    role = "test" if row in stages.split.test else "training"
    expect(page.locator(".gs-prediction")).to_contain_text(
        f"A {role} row of class {names[labels.codes[row]]}. Predicted {names[predicted[row]]},"
    )


# Each text's box is a quadrilateral, so that slanted labels side by side do not count as touching.
_OVERLAPS = """([source, slack]) => {
  const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
  const error = parsed.querySelector("parsererror");
  if (error) throw new Error(error.textContent);
  // A frame of its own, out of reach of the page's style sheets and fonts.
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style.cssText = "position: fixed; left: 0; top: 0; width: 2000px; height: 2000px";
  try {
    const inner = frame.contentDocument;
    const svg = inner.body.appendChild(inner.importNode(parsed.documentElement, true));
    const edge = svg.getBoundingClientRect();
    const isSeen = text => text.textContent.trim() && text.getBBox().width
      && text.checkVisibility({opacityProperty: true, visibilityProperty: true});
    const boxes = [...svg.querySelectorAll("text")].filter(isSeen).map(text => {
      const {x, y, width, height} = text.getBBox();
      const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]].map(
        corner => new DOMPoint(...corner).matrixTransform(text.getScreenCTM()));
      return {words: text.textContent, corners};
    });
    // Two convex shapes are apart if their shadows along some side of either are.
    const overlap = (one, other) => [one, other].every(shape => [0, 1].every(side => {
      const angle = Math.atan2(
        shape[side + 1].y - shape[side].y, shape[side + 1].x - shape[side].x);
      const [first, second] = [one, other].map(
        corners => corners.map(({x, y}) => x * Math.sin(angle) - y * Math.cos(angle)));
      return Math.max(...first) - Math.min(...second) > slack
        && Math.max(...second) - Math.min(...first) > slack;
    }));
    const isOutside = ({x, y}) =>
      Math.max(edge.left - x, x - edge.right, edge.top - y, y - edge.bottom) > slack;
    return boxes.flatMap(({words, corners}, at) => [
      ...(corners.some(isOutside) ? [`"${words}" leaves the picture`] : []),
      ...boxes.slice(at + 1).filter(other => overlap(corners, other.corners)).map(
        other => `"${words}" overlaps "${other.words}"`),
    ]);
  } finally {
    frame.remove();
  }
}"""


def overlapping_text(page, svg_bytes, slack=1.0):
    """A sentence for each pair of texts in an SVG that overlap, and each that leaves the picture.

    A box is a little taller than its letters, so up to `slack` pixels are let pass.
    """
    return page.evaluate(_OVERLAPS, [svg_bytes.decode("utf-8"), slack])
