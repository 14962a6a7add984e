import ast

import pytest

from hoopbook.paths import PACKAGE

LAYERS = [
    {"season", "jobs", "errors", "paths"},
    {"data", "counts", "rapm"},
    {"results", "edition", "names", "store"},
    {"charts", "prose", "subjects", "nights", "evaluation", "published"},
    {"pipeline", "runner", "output", "tables"},
    {"publish"},
    {"cli", "commands", "check", "__init__", "__main__"},
]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = ((start + alias.name).split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "hoopbook")


@pytest.mark.parametrize(
    "part",
    sorted(path.stem for path in PACKAGE.iterdir() if path.stem not in ("__pycache__", "py")),
)
def test_imports_point_one_way(part):
    (level,) = [number for number, layer in enumerate(LAYERS) if part in layer]
    allowed = set().union(*LAYERS[: level + 1]) - (LAYERS[1] - {part} if level == 1 else set())
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/*.py")]
    assert {name for path in files for name in imported_parts(path)} <= allowed
