"""Numbers and names as a sentence wants them, and the templates that put them into prose."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import jinja2
from markupsafe import Markup

MINUS = "\N{MINUS SIGN}"
UNKNOWN = "n/a"
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "`*_{}[]<>|~&#!"} | {"$": "&#36;", "\\": "&#92;"}
)
LIKELIHOODS = {
    0.01: "all but ruled out",
    0.1: "very unlikely",
    0.4: "unlikely",
    0.6: "about as likely as not",
    0.9: "likely",
    0.99: "very likely",
    math.inf: "all but certain",
}


def num(value: float, digits: int = 0) -> str:
    """1234.56 with one digit is "1,234.6". Negative digits round to tens, hundreds and so on."""
    if not math.isfinite(value):
        return UNKNOWN
    return f"{round(float(value), digits):z,.{max(digits, 0)}f}".replace("-", MINUS)


def signed(value: float, digits: int = 1) -> str:
    """Like `num`, with a plus on what rounds to more than zero."""
    return ("+" if round(float(value), digits) > 0 else "") + num(value, digits)


def decimals(value: float, figures: int = 2) -> int:
    """The digits after the point that give `value` this many significant figures."""
    if not math.isfinite(value):
        return 0
    return figures - 1 - int(f"{value:.{figures - 1}e}".partition("e")[2])


def sig(value: float, figures: int = 2) -> str:
    """13740 is "14,000" and 0.01234 is "0.012"."""
    return num(value, decimals(value, figures)) if value else "0"


def pct(share: float, digits: int = 0) -> str:
    """A share that was counted, so that 0% and 100% can be true."""
    return f"{num(100 * share, digits)}%" if math.isfinite(share) else UNKNOWN


def chance(probability: float) -> str:
    """A model's probability, which is never printed as 0% or 100%."""
    if probability < 0.001:
        return "under 0.1%"
    if probability > 0.999:
        return "over 99.9%"
    return pct(probability, 0 if 0.0095 <= probability < 0.99 else 1)


def one_in(probability: float) -> str:
    """0.00291 is "1 in 340". For probabilities below about a third."""
    if probability < 1e-6:
        return "less than 1 in a million"
    return f"1 in {num(1 / probability, min(decimals(1 / probability), 0))}"


def odds(probability: float) -> str:
    """`one_in` for what is rare, and `chance` for the rest, which would round to "1 in 1"."""
    return one_in(probability) if probability < 0.2 else chance(probability)


def likely(probability: float) -> str:
    """Words that complete "It is ... that"."""
    return next((words for top, words in LIKELIHOODS.items() if probability < top), UNKNOWN)


def span(low: float, high: float, sign: bool = False) -> str:
    """An interval, "0.8 to 8.5", rounded to two figures of its width."""
    return " to ".join(map(_writer(high - low, sign), (low, high)))


def interval(value: float, low: float, high: float, sign: bool = False) -> str:
    """An estimate and its interval, "4.7 (0.8 to 8.5)", with digits that match the uncertainty."""
    return f"{_writer(high - low, sign)(value)} ({span(low, high, sign)})"


def plus_minus(value: float, error: float, sign: bool = False) -> str:
    """An estimate and its error, "4.7 ± 3.8", with digits that match the error."""
    rounded, margin = _writer(2 * error, sign)(value), _writer(2 * error, False)(error)
    return f"{rounded}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{margin}"


def ordinal(rank: float) -> str:
    """1st, 2nd, 11th, 123rd."""
    whole = round(rank)
    suffix = "th" if whole % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(whole % 10)
    return f"{whole:,}{suffix or 'th'}"


def names(items: Iterable[str], word: str = "and") -> str:
    """A list in a sentence: "A, B and C", or "nobody" if it is empty."""
    *others, last = list(items) or ["nobody"]
    return f"{', '.join(others)} {word} {last}" if others else last


def plural(count: float, one: str, many: str | None = None) -> str:
    """The count with its noun: "1 game", "1,230 games"."""
    return f"{num(count)} {one if num(count) == '1' else many or one + 's'}"


def possessive(name: str) -> str:
    """Curry’s, James’s."""
    return f"{name}’s"


def tex(text: str) -> Markup:
    """A formatted number for use between dollar signs: `{{ x | num | tex }}`."""
    if not re.fullmatch(rf"[\d.,%+{MINUS}]+|{UNKNOWN}", text):
        raise ValueError(f"tex takes one formatted number, not {text!r}")
    return Markup(text.replace(",", "{,}").replace("%", r"\%").replace(MINUS, "-"))


def escape(text: str) -> str:
    """Markdown that displays as `text`, wherever in a line it is put."""
    text = re.sub(r"[^\S\xa0]+", " ", text).translate(_ESCAPES)
    # What would start a list, a comment, a target or a fence at the beginning of a line.
    return re.sub(r"^( ?)(?:(\d+)(?=[.)](?: |$))|(?=[-=:%(]|\+(?!\d)))", r"\1\2\\", text)


def for_jupyter(markdown: str) -> str:
    """Escaped text in which JupyterLab, which looks after rendering, will find no formula."""
    return re.sub("&#(36|92);", r"<span>\g<0></span>", markdown)


def fill(template: str, variables: Mapping[str, Any]) -> str:
    """Fill in a Markdown template. Values are escaped; unknown names and bare floats are errors."""
    return _TEMPLATES.from_string(template).render(variables)


def _writer(width: float, sign: bool) -> Callable[[float], str]:
    return lambda value: (signed if sign else num)(value, decimals(width))


def _as_markdown(value: Any) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, str | numbers.Integral | jinja2.Undefined):
        return escape(str(value))
    raise TypeError(f"a bare {type(value).__name__} in prose: give it a filter, such as num(1)")


_TEMPLATES = jinja2.Environment(
    undefined=jinja2.StrictUndefined,
    finalize=_as_markdown,
    # Jinja's own "{#" occurs in LaTeX and in Markdown attributes.
    comment_start_string="<!--",
    comment_end_string="-->",
)
_TEMPLATES.filters |= {
    function.__name__: function
    for function in (
        *(num, signed, sig, pct, chance, one_in, odds, likely, span, interval, plus_minus),
        *(ordinal, names, plural, possessive, tex),
    )
}
_TEMPLATES.globals |= {"len": len, "abs": abs, "min": min, "max": max}
