"""The entry point, and the Explore page: `streamlit run app.py`."""

from goodsim.ui.explore import explore

explore()
