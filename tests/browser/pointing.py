"""Where things are on the screen, and a finger to touch them with."""

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def place_of_cell(page, across, up):
    """Of a cell of Tune's landscape, by Plotly's own reckoning. Fractions lead off its middle."""
    chart = page.locator(".st-key-chart-landscape .js-plotly-plot")
    chart.scroll_into_view_if_needed()
    return chart.evaluate(
        """(chart, [x, y]) => {
          const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
          return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
        }""",
        [across, up],
    )


class Finger:
    """With the methods of Playwright's mouse, since its touchscreen can only tap."""

    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)
        self.place, self.is_down = None, False

    def _send(self, kind, *points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def move(self, x, y):
        self.place = {"x": x, "y": y}
        if self.is_down:
            self._send("touchMove", self.place)

    def down(self):
        self.is_down = True
        self._send("touchStart", self.place)

    def up(self):
        self.is_down = False
        self._send("touchEnd")
