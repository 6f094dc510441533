"""Every colour, for Plotly, the canvas and the style sheets. Each reads on light and on dark."""

CLASS_COLOURS = ("#2f80d0", "#e08a00")
CLASS_SYMBOLS = ("circle", "diamond")
# The two signs of a matrix's entries.
NEGATIVE, POSITIVE = "#12a0b0", "#d9534a"
INK = "#7d838d"
ALARM = "#e5383b"

# Methods. No two of them share a marker either, for readers who cannot tell these apart.
ORCHID, GREEN, OLIVE, VIOLET = "#bf55a5", "#009e73", "#8c7a3e", "#6f74e8"
SKY, RUST, SLATE = "#3aa6d9", "#c9651f", "#5f8a8f"
OWN_METHOD_COLOURS = ("#d6336c", "#2b8a3e", "#b8860b", "#7048e8")
