import html
import re

import jinja2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it.renderer import RendererHTML
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from hoopbook.report import prose

MYST = create_md_parser(MdParserConfig(enable_extensions={"amsmath", "dollarmath"}), RendererHTML)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("1234.56 | num(1)", "1,234.6"),
        ("1234.56 | num(-2)", "1,200"),
        ("-0.04 | num(1)", "0.0"),
        ("-0.04 | signed", "0.0"),
        ("-1.26 | signed", "−1.3"),
        ("4.66 | signed", "+4.7"),
        ("13740 | sig", "14,000"),
        ("0.0996 | sig", "0.10"),
        ("1.0 | pct", "100%"),
        ("0.004 | chance", "0.4%"),
        ("0.996 | chance", "99.6%"),
        ("0.00291 | one_in", "1 in 340"),
        ("0.26 | one_in", "1 in 4"),
        ("0.0 | one_in", "less than 1 in a million"),
        ("0.00291 | odds", "1 in 340"),
        ("0.74 | odds", "74%"),
        ("0.5 | likely", "about as likely as not"),
        ("4.659 | interval(0.835, 8.483)", "4.7 (0.8 to 8.5)"),
        ("152.2 | interval(101.4, 230.9)", "150 (100 to 230)"),
        ("1.083 | interval(0.996, 1.171)", "1.08 (1.00 to 1.17)"),
        ("0.0412 | plus_minus(0.00567)", "0.041\xa0±\xa00.006"),
        (
            "[1, 2, 3, 11, 112, 121] | map('ordinal') | names",
            "1st, 2nd, 3rd, 11th, 112th and 121st",
        ),
        ("1.0 | plural('game')", "1 game"),
        ("1230 | plural('game')", "1,230 games"),
        ("-5000 | num | tex", "-5{,}000"),
    ],
)
def test_filters(template, expected):
    assert prose.fill("{{ (" + template.replace(" |", ") |", 1) + " }}", {}) == expected


@given(st.floats(0, 1))
@example(0.995)
@example(0.9995)
@example(0.0049)
def test_a_chance_is_never_certain_and_is_close(probability):
    printed = float(re.search(r"[\d.]+", prose.chance(probability))[0])
    assert 0 < printed < 100
    assert abs(printed - 100 * probability) <= 0.5 + 1e-9


@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e3))
def test_rounding_an_interval_moves_it_by_little_of_its_width(value, reach):
    exact = [value, value - reach, value + reach]
    text = prose.interval(*exact).replace(",", "").replace("−", "-")
    printed = [float(number) for number in re.findall(r"-?[\d.]+", text)]
    assert printed == pytest.approx(exact, abs=2 * reach / 19)


PIECES = [*"\\`*_{}[]<>$|~&#!-=:%(+).1 \nx", "<script>", "&amp;", "{term}", "+++", "1. ", "[^a]"]


@pytest.mark.parametrize(("template", "tag"), [("{{ x }}", "p"), ("# {{ x }}", "h1")])
@given(names=st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6), min_size=30))
def test_any_name_stays_text(template, tag, names):
    for name in filter(None, ("".join(pieces).strip() for pieces in names)):
        rendered = MYST.render(prose.fill(template, {"x": name}))
        inside = re.fullmatch(rf"<{tag}>([^<]*)</{tag}>\n", rendered)
        assert inside, rendered
        assert html.unescape(inside[1]) == " ".join(name.split())


@pytest.mark.parametrize("value", [1.5, np.float32(2), None, [1], "a".upper])
def test_a_value_without_a_filter_is_refused(value):
    with pytest.raises(TypeError, match="filter"):
        prose.fill("{{ x }}", {"x": value})


def test_an_unknown_name_is_refused():
    with pytest.raises(jinja2.UndefinedError, match="typo"):
        prose.fill("{{ typo }}", {})


def test_jupyter_gets_each_dollar_in_an_element_of_its_own():
    text = prose.for_jupyter(prose.fill("$y$ {{ x }}", {"x": "$x$"}))
    assert text == "$y$ <span>&#36;</span>x<span>&#36;</span>"


def test_latex_passes_through():
    formula = r"$\frac{\sum_{i} x_{i}}{\sqrt{n}} \text{#1} \{#\}$"
    assert prose.fill(formula, {}) == formula
