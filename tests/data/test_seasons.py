import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoopbook.data import load_files, load_season, season_names_in
from hoopbook.data.releases.source import FILES
from hoopbook.data.season_names import end_years
from hoopbook.errors import HoopbookError
from hoopbook.pipeline import forecast_jobs
from hoopbook.results import fits

# Counted in SportsDataverse's list, with the bubble's 88 seeding games.
NEUTRAL_GAMES = {
    "2016-17": 3, "2017-18": 3, "2018-19": 3, "2019-20": 91, "2020-21": 0, "2021-22": 0,
    "2022-23": 2, "2023-24": 4, "2024-25": 5,
}  # fmt: skip


@given(st.integers(1996, 2060), st.sampled_from("-/–"), st.booleans(), st.booleans())
def test_every_spelling_of_a_season(start, dash, short_start, short_end):
    name = f" {str(start)[2 * short_start :]}{dash}{str(start + 1)[2 * short_end :]} "
    assert list(end_years(name)) == [start + 1]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("2024", "2023-24 or 2024-25"),
        ("2024-26", "2024-25 is"),
        ("1990-91", "begins with 1996-97"),
        ("2019-20..2017-18", "backwards"),
        ("last year", "Type a season as"),
        ("", "Type a season as"),
    ],
)
def test_what_is_not_a_season(name, advice):
    with pytest.raises(HoopbookError, match=advice):
        load_season(name)


@pytest.mark.parametrize(
    ("name", "games", "playoff_games", "rows", "players", "points", "possessions"),
    [
        ("2016-17", 1230, 0, 26139, 486, 259753, 236792),
        ("2017-18", 1230, 82, 26107, 540, 261580, 238246),
        ("2018-19", 1230, 82, 26101, 530, 273573, 245473),
        ("2019-20", 1059, 83, 22393, 529, 236788, 212038),
        ("2020-21", 1080, 85, 23054, 540, 242117, 213565),
        ("2021-22", 1230, 87, 26039, 605, 272115, 240754),
        ("2022-23", 1230, 84, 25895, 539, 282127, 243599),
        ("2023-24", 1230, 82, 26401, 572, 280960, 241713),
        ("2024-25", 1230, 78, 26306, 569, 280010, 242756),
    ],
)
@pytest.mark.full
class TestRealSeasons:
    def test_regular_season(
        self, real_season, name, games, playoff_games, rows, players, points, possessions
    ):
        season = real_season(name)
        assert (len(season.schedule), len(season.games)) == (games, rows)
        assert (len(season.players), season.players["starts"].sum()) == (players, 10 * games)
        assert season.games["pts"].sum() == points
        assert season.possessions["points"].sum() == points + 8 * (name == "2016-17")
        assert season.possessions["possessions"].sum() == possessions
        neutral = season.schedule.query("neutral").index
        assert len(neutral) == NEUTRAL_GAMES[name]
        assert season.possessions["home"].eq(0).equals(season.possessions["game_id"].isin(neutral))
        assert not season.about["set_aside"]
        assert season.games["date"].is_monotonic_increasing
        assert (season.previous is None) == (name == "2016-17")
        assert season.players["birth_date"].notna().all()
        assert not season.about["in_progress"]

    def test_playoffs(self, mirror, name, games, playoff_games, rows, players, points, possessions):
        if not playoff_games:
            with pytest.raises(HoopbookError, match="No game"):
                load_season(name, mirror, playoffs=True)
            return
        season = load_season(name, mirror, playoffs=True)
        assert len(season.schedule) == playoff_games
        assert season.possessions["points"].sum() == season.games["pts"].sum()
        assert season.schedule["neutral"].eq(name == "2019-20").all()


@pytest.mark.full
def test_release_files_given_as_own_files_make_the_same_season(mirror, real_season):
    own = load_files(*(mirror / FILES[kind].format(2021) for kind in ("logs", "possessions")))
    season = real_season("2020-21")
    assert own.label == season.label
    assert own.possessions.equals(season.possessions)
    assert own.schedule.equals(season.schedule)
    assert own.playoff_games["pts"].equals(season.playoff_games["pts"])


def test_the_seasons_of_a_range():
    assert season_names_in("1998-99..2000-01") == ["1998-99", "1999-00", "2000-01"]
    assert season_names_in("2022..2024", "WNBA") == ["2022", "2023", "2024"]
    with pytest.raises(HoopbookError, match="Type a season as 2025,"):
        season_names_in("2023-24", "wnba")
    with pytest.raises(HoopbookError, match="nba or wnba"):
        season_names_in("2024", "nfl")


@pytest.mark.full
def test_the_bubble_by_its_ids_is_the_bubble_by_its_dates(real_season):
    schedule = real_season("2019-20").schedule.query("date > '2020-02-01'")
    assert schedule["neutral"].equals(schedule["date"] >= "2020-07-30")


@pytest.mark.parametrize(
    ("name", "games", "playoff_games", "rows", "players", "points", "possessions"),
    [
        ("2022", 216, 23, 4096, 166, 35540, 34314),
        ("2023", 240, 20, 4544, 156, 39713, 38057),
        ("2024", 240, 22, 4515, 157, 39200, 37894),
    ],
)
@pytest.mark.full
def test_wnba_seasons(mirror, name, games, playoff_games, rows, players, points, possessions):
    playoffs = load_season(name, mirror, playoffs=True, league="wnba")
    season = playoffs.previous
    assert (season.label, season.about["league"], season.about["year"]) == (name, "wnba", int(name))
    assert (len(season.schedule), len(playoffs.schedule)) == (games, playoff_games)
    assert (len(season.games), len(season.players)) == (rows, players)
    assert season.possessions[["points", "possessions"]].sum().tolist() == [points, possessions]
    assert not (season.about["in_progress"] or playoffs.about["in_progress"])
    assert season.about["credit"].startswith("WNBA.com")


@pytest.mark.full
@pytest.mark.parametrize("name", ["2022", "2023", "2024"])
def test_a_wnba_teams_wins_are_out_of_that_seasons_games(mirror, name):
    season = load_season(name, mirror, league="wnba")
    (rotations,) = [job for job in forecast_jobs.jobs(season, 1) if job.fit == fits.ROTATIONS]
    played = season.games.groupby("team")["game_id"].nunique()
    assert set(played) == {rotations.arguments["season_games"]}


def test_the_wnbas_latest_and_ranges(mirror):
    assert load_season("latest", mirror, league="wnba").label == "2024"
    pooled = load_season("2023..2024", mirror, league="wnba", with_playoffs=True)
    assert (pooled.label, pooled.previous.label) == ("2023 to 2024 with playoffs", "2022")
    assert len(pooled.schedule) == 240 + 20 + 240 + 22


@pytest.mark.parametrize(
    ("name", "year"), [("2016-17", 2017), pytest.param("2024-25", 2025, marks=pytest.mark.full)]
)
def test_possessions_from_upstreams_own_engine(shared_data, mirror, tmp_path, name, year):
    for pattern in FILES.values():
        (copy := tmp_path / pattern.format(year)).parent.mkdir()
        shutil.copyfile(mirror / pattern.format(year), copy)
    theirs = shared_data / "upstream-engine" / f"nba_possessions_{year}.parquet"
    shutil.copyfile(theirs, tmp_path / FILES["possessions"].format(year))
    season = load_season(name, tmp_path)
    rows = pd.read_parquet(theirs).query("game_id.str.startswith('002')")
    players = np.sort(rows.filter(like="_player_"), axis=1)
    written = rows["points"][np.diff(players).all(axis=1)]  # a few rows name a player twice
    assert (len(season.possessions), season.about["set_aside"]) == (len(written), {})
    assert season.possessions["points"].sum() == pytest.approx(written.sum(), rel=1e-4)
    assert ("ftm" in season.possessions) == (year > 2017)
