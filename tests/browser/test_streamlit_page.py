"""Each selector that depends on Streamlit's markup still matches something in the running app."""

import json
import re

import pytest
import streamlit
from playwright.sync_api import TimeoutError as ElementTimeout

from goodsim.live import assets
from scripts.driving import ROOT

ADAPTER = assets.FOLDER / "js" / "hosts" / "streamlit_page.js"
SHEETS = sorted((ROOT / "goodsim").glob("*/streamlit.css"))
SMALL = "dataset=blobs&data_size=60"
# One test attribute, or one class that Streamlit makes from a key.
HOOK = re.compile(r"\[data-(?:test|stale)[^\]]*\]|\.st-key-[\w-]+|\[class\*=\"?st-key-[^\]]*\]")
# What is a state and not markup. The class is our own mark of a lost connection.
NOT_MARKUP = re.compile(r"::\w+|:focus\b|:empty\b|\.gs-offline ")

# The browser parses the sheet. A nested rule's selector is written out in full.
_SHEET_SELECTORS = """text => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  const within = (rules, parent) => [...rules ?? []].flatMap(rule => {
    const own = rule.selectorText?.replaceAll("&", `:is(${parent})`);
    return [...(own ? [own] : []), ...within(rule.cssRules, own ?? parent)];
  });
  return within(sheet.cssRules);
}"""
# Some elements, such as a spinner, last only a moment, so every change of the page is looked at.
_WATCH = """selectors => {
  const left = new Set(selectors);
  new MutationObserver(() => {
    for (const selector of left) {
      if (document.querySelector(selector) && left.delete(selector)) window.matched(selector);
    }
  }).observe(document, {subtree: true, childList: true, attributes: true});
}"""


def alternatives(selectors):
    """Split a list of selectors at the commas that are outside all brackets."""
    depth, parts = 0, [""]
    for letter in selectors:
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def relied_on(page):
    """Each selector, and each hook within one, with the file that has it."""
    table = re.search(r"const SELECTORS = \{(.*?)\};", ADAPTER.read_text("utf-8"), re.DOTALL)[1]
    listed = {ADAPTER: re.findall(r'"(.+)"', table)} | {
        sheet: page.evaluate(_SHEET_SELECTORS, sheet.read_text("utf-8")) for sheet in SHEETS
    }
    assert SHEETS
    assert all(listed.values())
    return {
        selector: path.relative_to(ROOT)
        for path, lists in listed.items()
        for each in lists
        for selector in (*alternatives(NOT_MARKUP.sub("", each)), *HOOK.findall(each))
    }


def look_everywhere(visitor, address):
    """Bring up every part of the app that a selector is for."""
    page = visitor.page
    # A spinner shows only after half a second.
    visitor.open(f"{address}/?dataset=digits&seed=4321&method=LMNN&present=beta")
    visitor.open(f"{address}/?{SMALL}")
    visitor.slide("beta", "ArrowRight")
    visitor.link()
    visitor.choose("dataset", "Draw your own")
    visitor.widget("pin").get_by_role("button").click()  # with no model, for a toast
    page.get_by_text("There is no run to pin").wait_for()
    visitor.choose("dataset", "Iris")
    for name in ("Tune", "Theory", "Study", "Model"):
        visitor.go(name)
    visitor.upload("new.csv", b"x1,x2\n0,1\n1,0\n")
    visitor.go("Compare")
    page.get_by_text("Add more splits").click()
    page.locator("[class*=st-key-chart-accuracy-of]").wait_for()
    visitor.click("Stop adding splits")
    page.get_by_test_id("stSidebarHeader").hover()
    page.get_by_test_id("stSidebarCollapseButton").click()
    page.get_by_test_id("stExpandSidebarButton").wait_for()
    visitor.open(f"{address}/Lessons?lesson=1-rings&step=1")
    with visitor.rerun():
        visitor.widget("lesson-choices").get_by_role("button").first.click()
    visitor.widget("lesson-head").get_by_test_id("stPopoverButton").first.click()
    visitor.widget("lesson-list").wait_for()


@pytest.mark.slow
def test_every_selector_matches_something(visit, address):
    visitor, matched = visit(f"Data?{SMALL}"), set()
    selectors = relied_on(visitor.page)
    visitor.page.expose_function("matched", lambda selector: matched.add(selector))
    visitor.page.add_init_script(f"({_WATCH})({json.dumps(list(selectors))})")
    problems = []
    try:
        look_everywhere(visitor, address)
    except ElementTimeout as error:
        problems.append(f"The visit stopped early, so some were not looked for: {error}")
    problems += [f"{path}: {each}" for each, path in selectors.items() if each not in matched]
    if problems:
        pytest.fail(
            f"Under Streamlit {streamlit.__version__}, some selectors match nothing in the app. "
            "Mend each, or have look_everywhere bring up its element.\n" + "\n".join(problems),
            pytrace=False,
        )
