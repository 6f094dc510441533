"""Every colour, for Plotly, the canvas and the style sheets. Each reads on light and on dark."""

CLASS_COLOURS = ("#2f80d0", "#e08a00")
CLASS_SYMBOLS = ("circle", "diamond")
# Where all classes are drawn together. No two of the first 20 share both.
MORE_CLASS_COLOURS = (
    "#2f80d0", "#009e73", "#bf55a5", "#8c7a3e", "#3ab7d9", "#7f68e8", "#74a800", "#e07aa0",
    "#5f8a8f", "#a0522d",
)  # fmt: skip
MORE_CLASS_SYMBOLS = ("circle", "square", "triangle-up", "triangle-down")
# The two signs of a matrix's entries.
NEGATIVE, POSITIVE = "#12a0b0", "#d9534a"
INK = "#7d838d"
ALARM = "#e5383b"

# Methods. No two of them share a marker either, for readers who cannot tell these apart.
ORCHID, GREEN, OLIVE, VIOLET = "#bf55a5", "#009e73", "#8c7a3e", "#6f74e8"
SKY, RUST, SLATE, TEAL = "#3aa6d9", "#c9651f", "#5f8a8f", "#008b9c"
# K_A under each penalty, where they stand side by side.
PINK, PLUM, SAND, CORAL, NAVY = "#e08ac8", "#94509e", "#c79a52", "#e8705f", "#4470b8"
OWN_METHOD_COLOURS = ("#74a800", "#d6336c", "#c9a000", "#9254de")

# Panels, borders and grid lines are this grey, made translucent so that it suits either theme.
NEUTRAL = "#808691"
# The controls, and a note that something needs attention.
ACCENT, WARNING = "#b04d98", "#e0a800"
TOOLTIP_BACKGROUND, TOOLTIP_TEXT = "#2b2f38", "#f4f5f7"
# A browser draws the options of a menu on white, even on a dark page.
MENU_TEXT = "#222222"

LANDMARK_STAR, MARK_OUTLINE = "#ffe14d", "#222222"
# Halfway between NEGATIVE and POSITIVE, for points, which must not fade away there.
MIDPOINT = "#a5a5a5"
# A downloaded figure, whatever the theme. They are Plotly's own, so that all figures match.
FIGURE_TEXT, FIGURE_BACKGROUND = "#444444", "#ffffff"

# Of NEUTRAL in a grid line, and of a class's colour where the classifier predicts that class.
GRID_OPACITY, REGION_OPACITY = 0.18, 0.13
# Of ALARM behind the margins below 0, and behind those between 0 and γ.
WRONG_SIDE_OPACITY, SHORT_OPACITY = 0.14, 0.06

# Tune's landscape is light enough throughout for dark marks, on either theme.
LANDSCAPE_SHADES = ((0, "#fbfbe4"), (0.35, "#d5efc4"), (0.7, "#8ed3c2"), (1, "#4aa8cf"))
LANDSCAPE_MARK, PAPER_GRID = "#1c2430", "#c25b12"
RHO_LINE, RHO_LABEL = "#7a68b0", "#33235f"
