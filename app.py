"""The entry point, and the Explore page: `streamlit run app.py`."""

import gc

# By default Python collects hundreds of times while the libraries load, for a third of that time.
gc.set_threshold(100_000)

from goodsim.ui.explore import explore  # noqa: E402

explore()
