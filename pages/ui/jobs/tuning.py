"""Settings of the server's own process, which one interpreter shares among all visitors."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Semaphore

import streamlit as st
from threadpoolctl import threadpool_limits

from .profile import PROFILE

M_MMAP_THRESHOLD = -3  # from malloc.h
DOOR, DOOR_SECONDS = Semaphore(2), 30  # then a visitor comes in all the same


@contextmanager
def through_the_door() -> Iterator[None]:
    """Around a visitor's first run. Let in all at once, a class would all be served last."""
    admitted = DOOR.acquire(timeout=DOOR_SECONDS)
    try:
        yield
    finally:
        if admitted:
            DOOR.release()


@cache
def tune_server() -> None:
    threadpool_limits(1)  # visitors already run side by side, and the matrices are small
    gc.set_threshold(50_000, 10, 30)  # or it would search every session several times a second
    if PROFILE.public:  # a host may override config.toml
        st.set_option("client.showErrorDetails", "none")
    if PROFILE.frugal and platform.libc_ver()[0] == "glibc":
        # Left alone, the threshold rises, and each thread's heap keeps its largest arrays' room.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**17)
