"""The live view's peer: a Streamlit page that redraws four Plotly charts, and computes nothing."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

with st.sidebar:
    stop = st.slider("Stop", 0, 100, key="stop")
for pair in np.random.default_rng(stop).random((2, 2, 2, 500)):
    for column, (x, y) in zip(st.columns(2), pair, strict=True):
        layout = {"title": {"text": str(stop)}, "height": 300, "template": {}}
        column.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers"), layout), theme=None)
