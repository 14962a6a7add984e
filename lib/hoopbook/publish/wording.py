"""A chapter runs with markers in place of its fixed words, so that rewording it runs nothing."""

import re

CELL = re.compile(r"^(# %%.*\n)", re.MULTILINE)
JINJA = re.compile(r"(\{\{.*?\}\}|\{%.*?%\}|<!--.*?-->)", re.DOTALL)
# Jinja cannot trim the white space beside "{%-" or "-%}" once it is inside a marker.
TRIMMED = re.compile(r"\s*(\{[{%]-)|(-[%}]\})\s*")
MARKER = re.compile("\ue000(\\d+)\ue001")


def take_out(source: str) -> tuple[str, list[str]]:
    """A percent notebook with only its code, template logic and opening headings; and the rest."""
    words: list[str] = []

    def mark(piece: str) -> str:
        words.append(piece)
        return f"\ue000{len(words) - 1}\ue001"

    parts = CELL.split(source)
    for at in range(2, len(parts), 2):
        if "[markdown]" in parts[at - 1]:
            text = re.sub(r"(?m)^# ?", "", parts[at]).strip()
            heading, _, text = text.partition("\n") if text.startswith("#") else ("", "", text)
            pieces = JINJA.split(TRIMMED.sub(r"\1\2", text))
            pieces[::2] = map(mark, pieces[::2])
            skeleton = f"{heading}\n{''.join(pieces)}".lstrip()
            parts[at] = re.sub(r"(?m)^", "# ", skeleton) + "\n\n"
    return "".join(parts), words


def put_back(text: str, words: list[str]) -> str:
    return MARKER.sub(lambda match: words[int(match[1])], text)
