"""Where the package's own files and its cache live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# A wheel carries book/, stan/ and data/ inside the package; a checkout keeps them at its top.
ASSETS = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parents[1]
REFERENCE_RESULTS = ASSETS / "data" / "results"
SCOREBOARD = ASSETS / "data" / "scoreboard"


def cache_folder() -> Path:
    """Downloads, CmdStan and compiled programs. HOOPBOOK_CACHE moves it."""
    return Path(os.environ.get("HOOPBOOK_CACHE") or platformdirs.user_cache_dir("hoopbook"))
