"""A chapter runs with markers in place of its fixed words, so that rewording it runs nothing."""

import re

CELL = re.compile(r"^(# %%.*\n)", re.MULTILINE)
JINJA = re.compile(r"(\{\{.*?\}\}|\{%.*?%\}|<!--.*?-->)", re.DOTALL)
MARKER = re.compile("\ue000(\\d+)\ue001")


def take_out(source: str) -> tuple[str, list[str]]:
    """A percent notebook with only its code, template logic and opening headings; and the rest."""
    words: list[str] = []

    def mark(match: re.Match[str]) -> str:
        words.append(match[0])
        return f"\ue000{len(words) - 1}\ue001"

    parts = CELL.split(source)
    for at in range(2, len(parts), 2):
        if "[markdown]" in parts[at - 1]:
            text = re.sub(r"(?m)^# ?", "", parts[at]).strip()
            heading = text.partition("\n")[0] if text.startswith("#") else ""
            text = text.removeprefix(heading)
            pieces = JINJA.split(text)
            pieces[::2] = [re.sub(r"(?s)\S(.*\S)?", mark, piece) for piece in pieces[::2]]
            parts[at] = re.sub(r"(?m)^", "# ", heading + "".join(pieces)) + "\n\n"
    return "".join(parts), words


def put_back(text: str, words: list[str]) -> str:
    return MARKER.sub(lambda match: words[int(match[1])], text)
