"""`hoopbook check`, kept apart from the other commands so as not to wait for their imports."""

import json
from argparse import Namespace

from hoopbook.data import check_file


def check(options: Namespace) -> None:
    report = check_file(options.file).as_dict()
    if options.json:
        print(json.dumps(report, indent=1))
        return
    for name, value in report.items():
        if isinstance(value, dict) and value:
            print(f"{name}:", *(f"  {key}: {item}" for key, item in value.items()), sep="\n")
        else:
            print(f"{name}: {'unknown' if value is None else 'none' if value == {} else value}")
