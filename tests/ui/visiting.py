"""A visit to the app, without a browser."""

import html
import json
import re

from streamlit.testing.v1 import AppTest

from goodsim.ui.page import PAGES
from scripts.driving import ROOT

SMALL = {"dataset": "blobs", "data_size": "60"}


class Page:
    def __init__(self, name, **query):
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        self.app.query_params.update(SMALL | query)
        self.go(name)

    def go(self, name):
        self.run(self.app.switch_page(PAGES[name]))

    def run(self, changed):
        changed.run()
        assert not self.app.exception

    def press(self, label):
        self.run(next(button for button in self.app.button if button.label == label).click())

    def choose(self, key, option):
        """In a list whose values are its options' positions."""
        box = self.app.selectbox(key)
        self.run(box.set_value(box.options.index(option)))

    def upload(self, label, name, content):
        uploader = next(each for each in self.app.file_uploader if each.label.startswith(label))
        self.run(uploader.set_value((name, content, "text/csv")))

    def text(self, kind="gs-"):
        """Of the page's own HTML that has this class."""
        bodies = (each.proto.body for each in self.app.get("html"))
        wanted = " ".join(body for body in bodies if re.search(f'class="[^"]*{kind}', body))
        return html.unescape(re.sub("<[^>]*>", "", wanted))

    def message(self, part):
        views = [each.proto for each in self.app.get("bidi_component")]
        sent = (
            json.loads(view.bytes)[1] for view in views if view.component_name == "goodsim_part"
        )
        return next(message[part] for message in sent if part in message)

    @property
    def settings(self):
        return self.app.session_state["choice"].settings
