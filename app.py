"""World Model Lab. Start it with `streamlit run app.py`."""

import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.navigation import run_current_page

if __name__ == "__main__":
    run_current_page()
