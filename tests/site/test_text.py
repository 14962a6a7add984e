"""A page's words agree with its own tables, and with the other pages."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup

import hoopbook
from hoopbook.report import ASSETS, NEXT_SEASON_METRICS, Subjects, prose, shipped_scoreboards

pytestmark = pytest.mark.full  # These need the whole reference edition.


def read(site, name):
    return BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser").article


def words(tag):
    return " ".join(tag.get_text().split())


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def test_the_small_games_variance_follows_from_its_printed_sigma(site):
    text = words(read(site, "rapm").select_one("#solve-it-by-hand-then-check"))
    sigma = number(re.search(r"\\sigma = (\d+)", text)[1])
    penalty = number(re.search(r"\\lambda = (\d+)", text)[1])
    apart, variance = re.search(r"\{ (\d+) \+ \\lambda\} = ([\d{,}]+\d)", text).groups()
    assert number(variance.replace("{,}", "")) == 2 * sigma**2 / (number(apart) + penalty)


def test_the_tuned_penalties_satisfy_the_formula_above_them(site):
    page = read(site, "better-rapm")
    variance = number(re.search(r"own \\\(\\sigma\^2\\\) of ([\d,]+)", words(page))[1])
    table = page.find("th", string="Penalty λ").find_parent("table")
    rows = [[number(cell.text) for cell in row.select("td")[-2:]] for row in table.tbody]
    assert len(rows) >= 2
    for spread, penalty in rows:
        assert penalty == pytest.approx(variance / spread**2, rel=0.05)


def test_the_trust_page_leads_with_the_long_runs_coverage(site):
    tuned = shipped_scoreboards()["simulated"].query("model == 'tuned' and level == 0.95")
    best = tuned.query("target == 'player' and group == 'stars'").iloc[0]
    answer = words(read(site, "trust").select_one(".answer"))
    assert f"In {best.seasons} simulated" in answer
    assert f"{prose.pct(best.coverage)} for those who truly" in answer


def test_the_front_page_names_the_league(site):
    assert "an NBA player" in words(read(site, "index").select_one(".answer"))


def test_the_front_page_and_its_chapter_ask_about_the_same_night(site):
    asked = re.search(r"night of (\d+) points", read(site, "scoring-nights").h1.text)[1]
    assert f"chance of {asked} or more" in read(site, "index").figcaption.text


def test_the_consistency_chapter_links_to_its_own_table_and_season(site):
    link = read(site, "consistency-rankings").select_one("a[href^='league-tables']")
    season = hoopbook.open_results().label("counts")
    assert parse_qs(urlsplit(link["href"]).query) == {"table": ["pts"], "season": [season]}


def test_the_bibliographys_addresses_are_well_formed(site):
    links = [urlsplit(link["href"]) for link in read(site, "bibliography").select("a.external")]
    assert len(links) >= 5
    for link in links:
        assert link.scheme == "https"
        assert re.fullmatch(r"[a-z\d.-]+\.[a-z]+(/[\w./()-]*)?", link.netloc + link.path)


def test_the_dream_five_are_given_no_position(site):
    section = words(read(site, "lineup").select_one("#the-dream-line-up"))
    assert "Justise Winslow" in section
    assert not re.search(r"(?i)\b(cent(re|er)s?|bigs|big (men|players))\b", section)


def test_players_with_few_games_are_near_typical_with_wide_intervals_as_the_text_says(site):
    table = hoopbook.open_results().consistency("pts").eval("width = high - low")
    few, rest = table.query("games <= 5"), table.query("games > 5")
    assert len(few) >= 10
    assert few["inconsistency"].between(0.8, 1.25).all()
    assert ((few["low"] < 1) & (few["high"] > 1)).all()
    assert few["width"].min() > rest["width"].median()
    text = words(read(site, "consistency-rankings"))
    claim = re.search(r"stays near typical, with a wider interval(.*?) for the rest", text)[1]
    medians = [few["inconsistency"].median(), few["width"].median(), rest["width"].median()]
    assert re.findall(r"\d\.\d+", claim) == [prose.num(median, 2) for median in medians]


def test_a_change_in_log_loss_is_the_difference_of_the_printed_rows(site):
    page = read(site, "games")
    table = page.find("th", string="Log loss").find_parent("table")
    _, margins, usual, tonight = (number(row.select("td")[-2].text) for row in table.tbody)
    changes = re.search(r"log loss by (\S+), and .*? a further (\S+)\. ", words(page)).groups()
    assert list(map(number, changes)) == pytest.approx([usual - margins, tonight - usual])


def test_the_public_ratings_errors_have_one_figure_and_their_scores_no_more(site):
    text = read(site, "public-ratings").get_text(" ")
    found = re.findall(r"\d\.(\d+)\s±\s0\.(\d+)", text)
    assert len(found) >= 10
    for value, error in found:
        assert len(error.lstrip("0")) == 1
        assert len(value) == len(error)


def test_the_readmes_headline_figures_are_the_scoreboards():
    readme = " ".join((ASSETS / "README.md").read_text(encoding="utf-8").split())
    boards = shipped_scoreboards()
    asked = boards["thresholds"].query("model == 'tuned'")
    assert f"For {asked.groupby(['stat', 'at_least']).ngroups} thresholds" in readme
    assert f"expects {asked['ratio'].min():.2f} to {asked['ratio'].max():.2f} times" in readme
    skill = boards["next_season"].set_index("metric")["lineup_skill"]
    peers = skill.drop(list(NEXT_SEASON_METRICS))
    assert f"remove {skill['hoopbook tuned']:.2f} times" in readme
    assert f"remove {peers.min():.2f} to {peers.max():.2f} times" in readme


def test_a_big_night_is_sized_by_the_players_own_scoring_and_not_the_leagues():
    results = hoopbook.open_results()
    cameo = results.find("Pasecniks")
    assert results.counts("pts", "classic").summary.at[cameo, "mean"] > 5
    assert Subjects(results, cameo).big_night <= 10
    assert Subjects(results).big_night == 50
