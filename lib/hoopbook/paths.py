"""Where the package's own files and its cache live, and how a cached file gets there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Where to draft a file or folder, which then becomes `path` in one step or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        yield draft
        draft.replace(path)
