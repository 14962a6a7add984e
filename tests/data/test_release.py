"""Upstream's documented faults, and damage, served from the loopback stand-in."""

import pandas as pd
import pytest

from hoopbook.data import load_season, stages
from hoopbook.data.columns import SLOTS
from hoopbook.errors import DataError

THIRD, LAST = "0022400003", "0022400012"


@pytest.fixture
def tables(release):
    return release()


@pytest.fixture
def load(server, tables):
    def load(**options):
        server.publish(tables)
        return load_season("2024-25", server.url, **options)

    return load


@pytest.fixture
def finished(monkeypatch):
    monkeypatch.setitem(stages.SHORT_SEASONS, 2025, 12)


def append(tables, kind, rows):
    tables[kind] = pd.concat([tables[kind], rows], ignore_index=True)


def gap(season, words):
    (count,) = (count for reason, count in season.about["gaps"].items() if words in reason)
    return count


def test_the_league_comes_back_whatever_the_order_and_extra_columns(tables, load, league):
    for kind, rows in tables.items():
        tables[kind] = rows.sample(frac=1, random_state=0).assign(new=1.5, nested=[[1]] * len(rows))
    season = load()
    columns = ["points", "possessions", "home", "period", "fg3a", "offense_team", "defense_team"]
    pd.testing.assert_frame_equal(
        season.possessions[columns], league.possessions[columns], check_dtype=False
    )
    for slot in SLOTS:
        theirs = league.possessions[slot].astype(str).str[1:].str.lstrip("0")
        assert season.possessions[slot].astype(str).equals(theirs)
        assert season.possessions[slot].cat.categories.equals(season.players.index)
    assert season.games["minutes"].sum() == league.games["minutes"].sum() + len(league.games) / 4
    assert season.players["starts"].sum() == 120
    assert season.teams == league.teams
    assert season.about["in_progress"]


def test_a_full_count_of_games_ends_the_season(load, finished):
    assert not load().about["in_progress"]


def test_team_rows_in_place_of_player_rows(tables, load):
    tables["logs"] = tables["logs"].drop(columns=["player_id", "player_name"]).assign(min=240)
    with pytest.raises(DataError, match="teams' rows, not players'"):
        load()


def test_team_rows_among_player_rows(tables, load, league):
    append(tables, "logs", tables["logs"][:2].assign(player_id=None, player_name=None, min=240))
    season = load()
    assert (len(season.games), gap(season, "a team's row")) == (len(league.games), 2)


def test_box_scores_with_absentees_bare_minutes_and_positions_for_all(tables, load, league):
    box = tables["box"]
    box.loc[0, "minutes"] = str(tables["logs"].loc[0, "min"])
    box.loc[box["game_id"] == THIRD, "position"] = "F"
    append(tables, "box", box[:1].assign(person_id=999, minutes="", points=0, position=""))
    games = load().games
    assert len(games) == len(league.games)
    assert (games["minutes"] % 1 == 0).sum() == 1
    assert games["started"].isna().equals(games["game_id"] == THIRD)


def test_without_box_scores_there_are_whole_minutes_and_no_starters(tables, load, league):
    del tables["box"]
    season = load()
    assert season.players["starts"].isna().all()
    assert season.games["minutes"].sum() == league.games["minutes"].sum()
    assert gap(season, "without box scores") == 1


def test_the_52_point_possession(tables, load, league):
    tables["possessions"].loc[40, "points"] = 52
    season = load()
    assert season.possessions["points"].sum() == league.games["pts"].sum()
    assert gap(season, "recounted") == 1


def test_a_few_broken_lineups_are_counted(tables, load, league):
    plays = tables["possessions"]
    plays.loc[3, "off_player_2"] = None
    plays.loc[4, "def_player_1"] = plays.loc[4, "off_player_1"]
    plays.loc[5, "def_player_5"] = 424242
    season = load()
    assert (len(season.possessions), gap(season, "not five")) == (len(league.possessions) - 3, 3)
    assert len(season.players) == len(league.players)


def test_a_game_without_lineups_stops_the_run(tables, load):
    tables["possessions"].loc[tables["possessions"]["game_id"] == THIRD, "off_player_1"] = None
    with pytest.raises(DataError, match=f"five known players.*{THIRD}"):
        load()


def test_missing_technical_free_throws_are_counted(tables, load):
    plays = tables["possessions"]
    plays.loc[plays.index[plays["ftm"] == 1][:3], ["ftm", "points"]] = 0
    assert gap(load(), "Points by which the possessions") == 3


def test_unplayed_and_other_games_are_left_out(tables, load, league):
    for kind, rows in list(tables.items()):
        for stage in "13456":
            append(
                tables, kind, rows.query("game_id == @THIRD").assign(game_id=f"00{stage}2400001")
            )
    unplayed = tables["schedule"][:3].assign(
        game_id=["0022400013", "0022400014", "0022400001"], home_pts=[None, 0, 0], away_pts=0
    )
    append(tables, "schedule", unplayed)
    season, playoffs = load(), load(playoffs=True)
    assert (len(season.schedule), len(season.games)) == (12, len(league.games))
    assert set(season.playoff_games["game_id"]) == set(playoffs.schedule.index) == {"0042400001"}
    assert (playoffs.label, playoffs.playoff_games) == ("2024-25 playoffs", None)


def test_glitches_in_rows_that_no_fit_needs_stop_nothing(tables, load, league):
    append(tables, "possessions", tables["possessions"][:1].assign(game_id="0012400001", ftm=-4))
    append(tables, "schedule", tables["schedule"][:1].assign(game_id="hold", game_date="TBD"))
    tables["box"].loc[0, "minutes"] = "-3:70"
    season = load()
    assert len(season.possessions) == len(league.possessions)
    assert season.games["minutes"].round().sum() == league.games["minutes"].sum()


@pytest.mark.parametrize("kind", ["logs", "box", "possessions"])
def test_a_file_without_any_of_the_games(tables, load, finished, kind):
    tables[kind] = tables[kind].assign(game_id="0012400001")
    if kind == "box":
        assert load().games["started"].isna().all()
    else:
        with pytest.raises(DataError, match="none of the schedule's games"):
            load()


def test_playoffs_that_have_not_begun(load):
    with pytest.raises(DataError, match="No game of the 2024-25 playoffs"):
        load(playoffs=True)


@pytest.mark.parametrize("kind", ["schedule", "logs", "box", "possessions"])
def test_duplicates_count_once(tables, load, league, kind):
    append(tables, kind, tables[kind].query("game_id == @THIRD"))
    season = load()
    assert len(season.games) == len(league.games)
    assert len(season.possessions) == len(league.possessions)


@pytest.mark.parametrize("kind", ["schedule", "logs", "possessions"])
def test_a_missing_game_is_named(tables, load, kind):
    tables[kind] = tables[kind].query("game_id != @THIRD")
    with pytest.raises(DataError, match=f"1 game is missing from.*{THIRD}"):
        load()


@pytest.mark.parametrize("kind", ["logs", "possessions"])
def test_an_all_zero_game_is_named(tables, load, kind):
    stats = tables[kind].columns.intersection(
        ["pts", "reb", "ast", "stl", "blk", "tov", "fta", "fga", "fg3m", "fgm", "fg3a", "ftm",
         "oreb", "dreb", "pf", "points", "fg2m"]
    )  # fmt: skip
    tables[kind].loc[tables[kind]["game_id"] == THIRD, stats] = 0
    with pytest.raises(DataError, match=THIRD):
        load()


@pytest.mark.parametrize(("kind", "lost"), [("logs", "pts > 15"), ("possessions", "period > 2")])
def test_part_of_a_game_missing_is_named(tables, load, kind, lost):
    tables[kind] = tables[kind].query(f"not (game_id == @THIRD and {lost})")
    with pytest.raises(DataError, match=f"far from the final score.*{THIRD}"):
        load()


@pytest.mark.parametrize("kind", ["schedule", "logs", "possessions"])
def test_one_file_may_lag_in_a_season_in_progress(tables, load, kind):
    tables[kind] = tables[kind].query("game_id != @LAST")
    season = load()
    assert len(season.schedule) == season.games["game_id"].nunique() == 11
    assert gap(season, "newest games") > 0


def test_no_file_may_lag_in_a_finished_season(tables, load, finished):
    tables["possessions"] = tables["possessions"].query("game_id != @LAST")
    with pytest.raises(DataError, match=LAST):
        load()


def test_possessions_may_be_unpublished_only_while_in_progress(tables, load, monkeypatch):
    del tables["possessions"]
    season = load()
    assert (season.possessions, gap(season, "not published yet")) == (None, 1)
    monkeypatch.setitem(stages.SHORT_SEASONS, 2025, 12)
    with pytest.raises(DataError, match=r"nba_possessions_2025\.parquet was not found"):
        load()


def test_another_seasons_files_are_refused(server, release):
    server.publish(release(2024), 2025)
    with pytest.raises(DataError, match="not from 2024-25"):
        load_season("2024-25", server.url)


def test_a_range_is_pooled_with_the_season_before_its_first(server, release, league):
    for year in 1999, 2000, 2001:
        server.publish(release(year), year)
    season = load_season("1999-00..2000-01", server.url)
    assert (season.label, season.previous.label) == ("1999-00 to 2000-01", "1998-99")
    assert season.players["games"].sum() == 2 * len(league.games)
    assert season.possessions["game_id"].cat.codes.is_monotonic_increasing
    assert len(season.about["inputs"]) == 12, "four files for each season that a fit reads"
