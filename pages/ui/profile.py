"""How much of the machine the app may use. Set WMLAB_PROFILE=hosted on a small host."""

import os
from dataclasses import dataclass

MB = 2**20
_CORES = os.cpu_count() or 2


@dataclass(frozen=True)
class Profile:
    workers: int
    lanes: int  # further processes, for the memory's sliders
    job_seconds: float  # work estimated to take longer is refused
    cache_bytes: int
    upload_bytes: int
    codebook: int  # states × D


PROFILES = {
    "local": Profile(max(2, min(8, _CORES - 1)), 4, 120, 128 * MB, 50 * MB, 2**23),
    "hosted": Profile(2, 0, 40, 32 * MB, 2 * MB, 2**21),
}
_name = os.environ.get("WMLAB_PROFILE", "local").strip().lower()
if _name not in PROFILES:
    raise ValueError(f"WMLAB_PROFILE must be {' or '.join(PROFILES)}, not {_name!r}.")
PROFILE = PROFILES[_name]
