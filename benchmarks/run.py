"""`make bench`: run the benchmarks and write _build/benchmarks.json.

Each headline ratio against a peer is the worse of two seasons. Parts that are not run keep their
earlier figures.
"""

import argparse
import json
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import counts, interfaces, pages, rapm

from hoopbook import load_season

REPORT = Path("_build/benchmarks.json")
NEWEST = "2024-25"
PARTS = ["seasons", "rapm", "scale", "small", "first", "update", "archive", "pooled"]


def season(name: str, source: Path, out: Path) -> dict:
    """A new season's whole book, and the classic fit, beside one row-by-row fit."""
    data = ["--season", name, "--source", str(source)]
    file = source / interfaces.FOLDERS["games"] / f"player_game_logs_{int(name[:4]) + 1}.parquet"
    timed = interfaces.edition([*data], file, out)
    sampler = counts.measure(load_season(name, source=str(source)))
    ratio = sampler["baseline_seconds"] / (timed["fit"] + timed["build"])
    return timed | {"ratio": ratio, "counts": sampler, "pages": pages.measure(out / "site")}


def measure(part: str, options: argparse.Namespace, scratch: Path) -> dict:
    source = options.source.resolve()
    if part == "seasons":
        each = {name: season(name, source, scratch / name) for name in ("2020-21", NEWEST)}
        return {
            "counts_ess_per_second": min(found["counts"]["ratio"] for found in each.values()),
            "season_speed": min(found["ratio"] for found in each.values()),
            part: each,
        }
    if part == "rapm":
        peer = options.peer_python
        each = {name: rapm.measure(name, str(source), peer) for name in ("2018-19", NEWEST)}
        keys = ("rapm_speed", "rapm_memory")
        return {key: min(found[key] for found in each.values()) for key in keys} | {part: each}
    if part == "first":
        return {part: interfaces.first_run(source, scratch / part)}
    if part == "update":
        return {"update_seconds": interfaces.morning_update(source, NEWEST, scratch / part)}
    if part == "archive":
        found = interfaces.archive(source, f"2016-17..{NEWEST}", scratch / part)
        return {part: found | {"pages": pages.measure(scratch / part / "site")}}
    if part == "scale":
        return {part: rapm.scale()}
    if part == "small":
        found = interfaces.small(source, NEWEST, scratch / part)
        return {"small_speed": found["whole_season"] / found["fit_logs"], part: found}
    found = interfaces.all_pooled(source, scratch / part)
    return {part: found | {"pages": pages.measure(scratch / part / "site")}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True, help="a folder of seasons")
    parser.add_argument("--peer-python", type=Path, required=True)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    if not options.source.is_dir():
        parser.error(f"{options.source} is no folder of seasons: run `make bench SOURCE=DIR`.")

    report = json.loads(REPORT.read_bytes()) if REPORT.exists() else {}
    report["machine"] = {"cores": os.cpu_count(), "system": platform.platform()}
    interfaces.compile_stan()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            print(f"Measuring {part}", flush=True)
            report |= measure(part, options, Path(scratch))
            REPORT.parent.mkdir(exist_ok=True)
            REPORT.write_text(json.dumps(report, indent=1) + "\n")
    for key, value in report.items():
        if isinstance(value, float):
            print(f"{key}: {value:.3g}")


if __name__ == "__main__":
    main()
