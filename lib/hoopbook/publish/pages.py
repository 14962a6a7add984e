"""An executed chapter as the MyST Markdown that Jupyter Book reads."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from myst_parser.mdit_to_docutils.base import default_slugify

from hoopbook.publish.cache import digest
from hoopbook.publish.cells import BOXES, Cell, box, stretches, tags, title_first
from hoopbook.publish.chapters import Page

VEGA_LITE = "application/vnd.vegalite.v5+json"
SVG = "image/svg+xml"
# Text, page, extension, and any query or anchor. Escaped brackets belong to somebody's name.
LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])*)\]\(([\w-]+)\.(md|html)([?#][^)\s]*)?\)")


def markdown(page: Page) -> str:
    """The page, with the set-up cells moved below its title."""
    title, setup, rest = title_first(page.cells)
    cells = [title, *setup, *rest]
    if not page.has_notebook:
        cells = [cell for cell in cells if cell.cell_type == "markdown" or cell.outputs]
    blocks: list[str] = []
    for label, run in stretches(cells):
        inside = _blocks(run, show_code=bool(label))
        if label == "Solution":
            opener = f'<details class="solution"><summary>{label}</summary>'
            blocks += [opener, *inside, "</details>"]
        elif label:
            blocks += [f'<div class="exercise"><p class="label">{label}</p>', *inside, "</div>"]
        else:
            blocks += inside
    return "\n\n".join(blocks) + "\n"


def link(sources: dict[str, str], known: set[str]) -> dict[str, str]:
    """Turn links to `known` pages that this edition lacks into text; drop anchors it lacks."""

    def resolve(match: re.Match[str]) -> str:
        text, name, extension, rest = match.groups("")
        if name not in sources:
            return text if name in known else match[0]
        if extension == "html":
            address = html.escape(f"{name}.html{rest}".replace("\\", ""))
            return f'<a href="{address}">{text}</a>'
        headings = re.findall(r"^#+ (.*)", sources[name], re.MULTILINE)
        return match[0] if rest[1:] in map(default_slugify, headings) else f"[{text}]({name}.md)"

    return {name: LINK.sub(resolve, source) for name, source in sources.items()}


def pictures(page: Page) -> dict[str, str]:
    """The static form of each of the page's charts, by its address."""
    outputs = [output for cell in page.cells for output in cell.get("outputs", ())]
    drawn = [output.data[SVG] for output in outputs if VEGA_LITE in output.get("data", ())]
    return {_address(svg): svg for svg in drawn}


def assets(page: Page) -> list[str]:
    """The scripts and style sheets that this page alone needs, under _static."""
    wanted = ["charts"] if pictures(page) else []
    wanted += [name for cell in page.cells for name in cell.metadata.get("assets", ())]
    expanded = [["vega.js", "charts.js"] if name == "charts" else [name] for name in wanted]
    return list(dict.fromkeys(itertools.chain(*expanded)))


def _blocks(cells: Iterable[Cell], show_code: bool) -> Iterator[str]:
    # Folded code gathers until it has shown something, so that no fold interrupts the prose.
    folded: list[str] = []
    has_shown = False
    for cell in cells:
        is_open = cell.cell_type == "code" and (show_code or "show" in tags(cell))
        if is_open or box(cell) == "summary" or (cell.cell_type == "markdown" and has_shown):
            yield from _fold(folded, has_shown)
            folded, has_shown = [], False
        if cell.cell_type == "markdown":
            yield _prose(cell)
            continue
        if is_open:
            yield _fenced("python", cell.source)
        elif "site-only" not in tags(cell):
            folded.append(cell.source)
            has_shown = has_shown or bool(cell.outputs)
        yield from _outputs(cell.outputs)
    yield from _fold(folded, has_shown)


def _prose(cell: Cell) -> str:
    if not (kind := box(cell)):
        return cell.source
    if kind == "summary":
        return f'## {BOXES[kind]}\n\n<div class="box {kind}">\n\n{cell.source}\n\n</div>'
    label = f'<p class="label">{BOXES[kind]}</p>' if BOXES[kind] else ""
    return f'<div class="box {kind}">{label}\n\n{cell.source}\n\n</div>'


def _fold(sources: list[str], has_shown: bool) -> Iterator[str]:
    if sources:
        code = _fenced("python", "\n\n".join(sources))
        label = "Code" if has_shown else "Set-up code"
        yield f'<details class="code"><summary>{label}</summary>\n\n{code}\n\n</details>'


def _outputs(outputs: list[Cell]) -> Iterator[str]:
    for at, output in enumerate(outputs):
        data = output.get("data") or {"text/plain": output.text}
        if about := output.get("metadata", {}).get("figure"):
            panels = [later.data for later in outputs[at + 1 : at + 1 + about["panels"]]]
            yield _fenced("{raw} html", _figure(about, panels))
        elif about := output.get("metadata", {}).get("table"):
            yield _fenced("{raw} html", f'<p class="table-title">{html.escape(about["title"])}</p>')
        elif VEGA_LITE in data:
            continue
        elif "text/html" in data:
            yield _fenced("{raw} html", f'<div class="scroll">{data["text/html"]}</div>')
        elif text := data.get("text/markdown"):
            yield text
        else:
            text = html.escape(data["text/plain"].rstrip())
            yield _fenced("{raw} html", f'<pre class="output">{text}</pre>')


def _figure(about: dict[str, Any], panels: list[dict[str, Any]]) -> str:
    title, alt, note = (html.escape(about[key]) for key in ("title", "alt", "note"))
    drawn = "".join(_panel(panel[VEGA_LITE], panel[SVG], alt) for panel in panels)
    return (
        f'<figure class="chart"><figcaption>{title}</figcaption><div class="panels">{drawn}</div>'
        + (f'<p class="small">{note}</p>' if note else "")
        + "</figure>"
    )


def _panel(spec: dict[str, Any], svg: str, alt: str) -> str:
    heading = f'<p class="heading">{html.escape(spec["title"])}</p>' if "title" in spec else ""
    embedded = htmlsafe_json_dumps(spec | {"title": ""})
    return (
        f'<div class="panel">{heading}'
        f'<img src="{_address(svg)}" alt="{alt}" height="{spec["height"]}">'
        f'<script type="application/json">{embedded}</script></div>'
    )


def _address(svg: str) -> str:
    return f"_images/{digest(svg)}.svg"


def _fenced(kind: str, text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{kind}\n{text}\n{fence}"
