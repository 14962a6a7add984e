"""A season's release files, from a folder or over HTTP through a cache."""

import hashlib
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
from requests.adapters import HTTPAdapter
from rich.console import Console
from rich.progress import Progress
from urllib3.util import Retry

from hoopbook.data.season_names import season_label
from hoopbook.errors import DataError, HoopbookError
from hoopbook.paths import cache_folder

RELEASES = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
FILES = {
    "schedule": "nba_stats_schedules/nba_schedule_{}.parquet",
    "logs": "nba_stats_player_game_logs/player_game_logs_{}.parquet",
    "box": "nba_stats_player_boxscores/player_boxscores_{}.parquet",
    "possessions": "nba_stats_possessions/nba_possessions_{}.parquet",
}
TIMEOUT = 20.0  # seconds of silence
RETRY = Retry(
    total=3,
    read=1,
    backoff_factor=0.5,
    status_forcelist=[429, 500, 502, 503, 504],
    retry_after_max=30,
    raise_on_status=False,
)
MOST_BYTES = 200_000_000  # a season's largest file has about 4 million
OTHER_WAYS = "Point --source at a folder or another URL, or try --demo."
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class NotPublished(DataError):
    """The source answered, and does not have this season."""


class DownloadFailed(HoopbookError):
    """The source did not answer properly, so nobody knows what it has."""


class Source:
    """Where seasons come from: the argument, else HOOPBOOK_SOURCE, else the public releases."""

    def __init__(self, place: str | os.PathLike[str] | None, offline: bool) -> None:
        self.place = str(place or os.environ.get("HOOPBOOK_SOURCE") or RELEASES)
        self.offline = offline
        self.folder = None
        if self.place.startswith("file://"):
            self.place = url2pathname(urlsplit(self.place).path)
        if not re.match("https?://", self.place, re.IGNORECASE):
            self.folder = Path(self.place).expanduser()
            if not self.folder.is_dir():
                raise HoopbookError(f"{self} is neither a folder nor an http(s) URL. {OTHER_WAYS}")

    def __str__(self) -> str:
        return re.sub(r"//[^/]*@", "//", self.place)  # a password stays out of messages

    @contextmanager
    def season(self, year: int) -> Iterator[dict[str, bytes]]:
        """Those of `FILES` that the source has. They are cached only if the caller accepts them.

        The cache holds a season as one archive, replaced in one step, so its files always match.
        """
        if self.folder is not None:
            yield self._published(year, self._read_folder(self.folder, year))
            return
        key = hashlib.sha256(self.place.rstrip("/").encode()).hexdigest()[:16]
        archive = cache_folder() / "seasons" / key / f"{season_label(year)}.zip"
        cached, old_tags = _read_archive(archive)
        if self.offline:
            yield self._published(year, cached)
            return
        files, tags = self._download(year, cached, old_tags)
        yield self._published(year, files)
        if (files, tags) != (cached, old_tags):
            _write_archive(archive, files, tags)

    def _published(self, year: int, files: dict[str, bytes]) -> dict[str, bytes]:
        if "schedule" in files:
            return files
        label = season_label(year)
        if self.folder is None and self.offline:
            raise NotPublished(f"{label} is not in the cache. Leave out --offline, or try --demo.")
        found = self.folder.glob(FILES["schedule"].format("[0-9]" * 4)) if self.folder else []
        others = ", ".join(sorted(season_label(int(path.stem[-4:])) for path in found))
        raise NotPublished(
            f"{self} has no {label} season ({FILES['schedule'].format(year)} was not found). "
            + f"It has {others}. " * bool(others)
            + OTHER_WAYS
        )

    def _read_folder(self, folder: Path, year: int) -> dict[str, bytes]:
        paths = {kind: folder / name.format(year) for kind, name in FILES.items()}
        try:
            return {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}
        except OSError as error:
            raise DownloadFailed(f"{error.filename} cannot be read: {error.strerror}.") from error

    def _download(
        self, year: int, cached: dict[str, bytes], old_tags: dict[str, str]
    ) -> tuple[dict[str, bytes], dict[str, str]]:
        files, tags = {}, {}
        with requests.Session() as session:
            for scheme in "http://", "https://":
                session.mount(scheme, HTTPAdapter(max_retries=RETRY))
            for kind, pattern in FILES.items():
                name = pattern.format(year)
                try:
                    body, tag = _get(
                        session, f"{self.place.rstrip('/')}/{name}", old_tags.get(kind)
                    )
                    if body is None and kind in cached:
                        raise ValueError("it has gone, perhaps while being replaced")
                except (requests.RequestException, ValueError) as error:
                    cache = "Add --offline to use the cached copy. " * bool(cached)
                    raise DownloadFailed(
                        f"Could not download {name} from {self}: {_cause(error)}. "
                        f"Try again later. {cache}{OTHER_WAYS}"
                    ) from error
                if body is not None:
                    files[kind], tags[kind] = body or cached[kind], tag
                elif kind == "schedule":
                    break
        return files, tags


def _get(session: requests.Session, url: str, tag: str | None) -> tuple[bytes | None, str]:
    """The file (None if there is no such file, empty if unchanged) and its ETag."""
    headers = {"If-None-Match": tag} if tag else {}
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == 404:
            return None, ""
        if response.status_code == 304 and tag:
            return b"", tag
        if response.status_code != 200:
            raise ValueError(f"the server answered {response.status_code}")
        name, size = url.rpartition("/")[2], int(response.headers.get("Content-Length", 0))
        body = bytearray()
        with Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as progress:
            task = progress.add_task(name, total=size or None)
            for block in response.iter_content(1 << 16):
                body += block
                progress.advance(task, len(block))
                if max(size, len(body)) > MOST_BYTES:
                    raise ValueError("it is far too large to be a season")
    if not body.startswith(b"PAR1"):
        raise ValueError("the answer was a web page or something else, not a parquet file")
    if not body.endswith(b"PAR1"):
        raise ValueError("the file was cut off")
    stderr.print(f"Downloaded {name} ({len(body) / 1e6:.1f} MB)")
    return bytes(body), response.headers.get("ETag", "")


def _cause(error: Exception) -> str:
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the file was cut off"
    if isinstance(error, requests.TooManyRedirects):
        return "it redirects without end"
    if "timed out" in str(error):
        return "it timed out"
    return "no connection" if isinstance(error, requests.RequestException) else str(error)


def _read_archive(path: Path) -> tuple[dict[str, bytes], dict[str, str]]:
    """A cache that is missing or fails its checksums is empty."""
    try:
        with zipfile.ZipFile(path) as archive:
            tags = json.loads(archive.read("etags.json"))
            return {kind: archive.read(f"{kind}.parquet") for kind in tags}, tags
    except (OSError, KeyError, zipfile.BadZipFile):
        return {}, {}


def _write_archive(path: Path, files: dict[str, bytes], tags: dict[str, str]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "draft")
            with zipfile.ZipFile(draft, "w") as archive:
                archive.writestr("etags.json", json.dumps(tags))
                for kind, body in files.items():
                    archive.writestr(f"{kind}.parquet", body)
            draft.replace(path)
    except OSError as error:
        stderr.print(f"Could not cache {path} ({error.strerror}). HOOPBOOK_CACHE moves the cache.")
