"""The authors' preview: python -m hoopbook.publish RESULTS OUT --only NAME."""

import argparse
import logging
import shutil
import sys
from pathlib import Path

from hoopbook.errors import HoopbookError
from hoopbook.publish import build_site

MARKER = ".hoopbook-preview"


def main() -> None:
    parser = argparse.ArgumentParser(description="Build some pages of the book in OUT/site.")
    parser.add_argument("results", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--player", action="append")
    parser.add_argument("--team")
    options = parser.parse_args()
    site, work = options.out / "site", options.out / MARKER
    if site.exists() and not work.exists():
        sys.exit(f"{site} is not a preview. Choose another folder.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hoopbook").setLevel(logging.INFO)
    shutil.rmtree(site, ignore_errors=True)
    try:
        build_site(options.results, site, work, options.player, options.team, options.only)
    except HoopbookError as error:
        sys.exit(str(error))
    print(site)


if __name__ == "__main__":
    main()
