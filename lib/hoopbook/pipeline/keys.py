"""A fit's key: it changes when the rows, the settings or the code do, and at no other time."""

import ast
import dataclasses
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from hoopbook.models.counts.programs import code_of
from hoopbook.paths import PACKAGE
from hoopbook.pipeline.jobs import Job

DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def job_key(job: Job) -> str:
    return joblib.hash([job.name, _content(job.function), _content(job.arguments)], "sha1")


def code_version(module: str, package: Path = PACKAGE) -> str:
    """A digest of a module and of all that it imports from `package`, comments aside."""
    code: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in code and (source := _source(name, package)):
            code[name], imports = _parsed(source)
            waiting += imports
    return hashlib.sha256(repr(sorted(code.items())).encode()).hexdigest()


def _source(module: str, package: Path) -> bytes | None:
    top, *inner = module.split(".")
    base = package.joinpath(*inner)
    files = [base / "__init__.py", base.with_suffix(".py")] if top == package.name else []
    return next((file.read_bytes() for file in files if file.is_file()), None)


@cache
def _parsed(source: bytes) -> tuple[str, list[str]]:
    """The code without its prose, and everything that it may import."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _content(value: Any) -> Any:
    """The value reduced to what it says, since equal tables need not pickle alike."""
    if isinstance(value, pd.DataFrame):
        rows = pd.util.hash_pandas_object(value).to_numpy()
        return [list(value.columns), hashlib.sha256(rows).hexdigest()]
    if isinstance(value, pd.Series | pd.Index):
        return _content(value.to_frame())
    if isinstance(value, Path):
        programs = [value] if value.is_file() else sorted(value.rglob("*.stan"))
        return [code_of(program.read_text("utf-8")) for program in programs]
    if callable(value) and hasattr(value, "__qualname__"):
        return [value.__qualname__, code_version(value.__module__)]
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if "about" in fields:
            # The files' hashes change nightly while their rows stay the same.
            fields["about"] = fields["about"] | {"inputs": None, "credit": None}
        return _content(fields)
    if isinstance(value, dict):
        return {key: _content(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    return value
