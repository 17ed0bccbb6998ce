"""Settings of the server's own process, which one interpreter shares among all visitors."""

import ctypes
import gc
import platform
from functools import cache

import streamlit as st
from threadpoolctl import threadpool_limits

from .profile import PROFILE

M_MMAP_THRESHOLD = -3  # from malloc.h


@cache
def tune_server() -> None:
    threadpool_limits(1)  # visitors already run side by side, and the matrices are small
    gc.set_threshold(50_000, 10, 30)  # or it would search every session several times a second
    if PROFILE.public:  # a host may override config.toml
        st.set_option("client.showErrorDetails", "none")
    if PROFILE.frugal and platform.libc_ver()[0] == "glibc":
        # Left alone, the threshold rises, and each thread's heap keeps its largest arrays' room.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**17)
