import pytest

from scripts.driving import Visitor, serve
from tests.browser.firefox import firefox  # noqa: F401


@pytest.fixture(scope="session")
def address():
    with serve() as served:
        yield served


@pytest.fixture
def visit(browser, address):
    """Opens pages. No page may raise a script error, or ask another host for anything."""
    visitors = []

    def open_page(path="", server=address, **context):
        context.setdefault("reduced_motion", "reduce")  # spinners would take half a core
        visitors.append((Visitor(browser, f"{server}/{path}", **context), server))
        return visitors[-1][0]

    yield open_page
    for visitor, server in visitors:
        visitor.page.context.close()
        own = (server, server.replace("http", "ws"), "data:", "blob:")
        assert [url for url in visitor.requests if not url.startswith(own)] == []
        assert visitor.script_errors == []
