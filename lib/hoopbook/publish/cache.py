"""Files in the work folder are named for their inputs and appear whole, so a kill spoils none."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hoopbook.paths import written_whole


def digest(*inputs: Any) -> str:
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:20]


def digest_files(paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file())
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in files])


def write_whole(path: Path, text: str) -> None:
    with written_whole(path) as draft:
        draft.write_text(text, encoding="utf-8")
