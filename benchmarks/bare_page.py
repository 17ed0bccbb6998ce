"""The yardstick of `benchmarks.slider`: one slider, one chart, and no computation."""

import streamlit as st

power = st.slider("Power", 1, 20, 10)
line = {"type": "scatter", "y": [(step / 32) ** power for step in range(32)]}
st.plotly_chart({"data": [line]})
