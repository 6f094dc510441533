import sys
from contextlib import nullcontext

import pytest
import streamlit as st

from goodsim.solvers.threads import one_thread


@pytest.fixture(autouse=True)
def _a_new_server(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["app.py"])
    st.cache_resource.clear()  # which has the component, and each AppTest has its own registry
    monkeypatch.setattr("goodsim.ui.state.one_thread", nullcontext)  # a server keeps that for good
    with one_thread():
        yield
