"""How much of the machine the app may use. Set WMLAB_PROFILE=hosted on a small host."""

import os
from dataclasses import dataclass

MB = 2**20
_CORES = os.cpu_count() or 2
_WORKERS = max(2, min(8, _CORES - 1))
_QUICK_WORKERS = 2 if _CORES < 4 else 4  # more than cores only slow each other down


@dataclass(frozen=True)
class Profile:
    background_workers: int
    quick_workers: int
    job_seconds: float  # of processor time, after which a job is refused
    result_bytes: int
    stage_bytes: int  # of all quick workers together; a class of sixty keeps about 90 MB in use
    upload_bytes: int
    codebook: int  # states × D
    units: int  # of a network that is trained, over all its layers
    frugal: bool = False  # gives freed memory back at once, and keeps pandas out of workers
    public: bool = False  # serves other machines with no address given, and makes up no password


PROFILES = {
    "local": Profile(_WORKERS, _QUICK_WORKERS, 120, 96 * MB, 192 * MB, 50 * MB, 2**23, 384),
    "hosted": Profile(1, 1, 40, 24 * MB, 8 * MB, 2 * MB, 2**21, 256, frugal=True, public=True),
}
_name = os.environ.get("WMLAB_PROFILE", "local").strip().lower()
if _name not in PROFILES:
    raise ValueError(f"WMLAB_PROFILE must be {' or '.join(PROFILES)}, not {_name!r}.")
PROFILE = PROFILES[_name]
TOO_SLOW = (
    f"These settings take over {PROFILE.job_seconds:.0f} seconds, which is all that this server "
    "allows, so that nobody else has to wait. Choose smaller settings or a smaller world. The "
    "command line has no such limit."
)
