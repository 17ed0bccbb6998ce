"""World Model Lab. Start it with `streamlit run app.py`."""

from pages.ui.navigation import run_current_page

if __name__ == "__main__":
    run_current_page()
