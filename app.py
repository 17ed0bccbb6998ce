"""World Model Lab. Start it with `streamlit run app.py`."""

import core  # noqa: F401 (first, so that parallel imports cannot deadlock)

if __name__ == "__main__":  # each time that a visitor's page is drawn
    from pages.ui.navigation import run_current_page

    run_current_page()
else:  # once, as the server starts
    import streamlit as st

    st.secrets.load_if_toml_exists()  # before the profile is read, which a secret may choose
    from pages.ui.server import MIDDLEWARE, lifespan

    app = st.App(__file__, lifespan=lifespan, middleware=MIDDLEWARE)
