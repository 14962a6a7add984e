"""A downloaded season."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from hoopbook.season import DEFENSE, OFFENSE, STATS, Season


def load_season(
    name: str, source: str | None = None, playoffs: bool = False, offline: bool = False
) -> Season:
    """One season, with the one before it where the source has that."""
    year = int(name[:4]) + 1
    folder = Path(str(source))
    has_previous = (folder / f"nba_stats_schedules/nba_schedule_{year - 1}.parquet").exists()
    return _load(folder, year, playoffs, _load(folder, year - 1, False) if has_previous else None)


def _load(folder: Path, year: int, playoffs: bool, previous: Season | None = None) -> Season:
    paths = [
        folder / f"nba_stats_schedules/nba_schedule_{year}.parquet",
        folder / f"nba_stats_player_game_logs/player_game_logs_{year}.parquet",
        folder / f"nba_stats_player_boxscores/player_boxscores_{year}.parquet",
        folder / f"nba_stats_possessions/nba_possessions_{year}.parquet",
    ]
    schedule, logs, box, plays = map(pd.read_parquet, paths)
    prefix = "004" if playoffs else "002"
    schedule = schedule[schedule.game_id.str.startswith(prefix)].set_index("game_id")
    schedule = schedule.assign(date=pd.to_datetime(schedule.game_date))
    schedule = schedule.sort_values(["date", "game_id"])
    clock = box.minutes.str.split(":", expand=True).astype(float)
    box = box.assign(
        player_id=box.person_id, minutes=clock[0] + clock[1] / 60, started=box.position.ne("")
    )
    logs = logs.merge(box[["game_id", "player_id", "minutes", "started"]], how="left")
    logs = logs.assign(
        player_id=logs.player_id.astype(str),
        date=pd.to_datetime(logs.game_date),
        team=logs.team_abbreviation,
        started=logs.started.astype("boolean"),
    ).sort_values(["date", "game_id"])
    columns = ["player_id", "game_id", "date", "team", "minutes", "started", *STATS]
    columns += ["fgm", "fg3a", "ftm", "oreb", "dreb", "pf"]
    games = logs[logs.game_id.str.startswith(prefix)].reset_index(drop=True)
    players = games.groupby("player_id").agg(
        player=("player_name", "last"),
        games=("pts", "size"),
        minutes=("minutes", "sum"),
        starts=("started", "sum"),
    )
    most = games.groupby(["player_id", "team"]).minutes.sum().sort_values().reset_index()
    players.insert(1, "team", most.groupby("player_id").team.last())
    players["starts"] = players.starts.astype(float)
    plays = plays[plays.game_id.str.startswith(prefix)]
    game = schedule.index.get_indexer(plays.game_id)
    plays, game = plays.iloc[np.argsort(game, kind="stable")], np.sort(game)
    ids = pd.Index(players.index.astype(int))
    rows = {
        slot: pd.Categorical.from_codes(
            ids.get_indexer(plays[slot.replace("_", "_player_")]), players.index
        )
        for slot in OFFENSE + DEFENSE
    }
    teams = logs.drop_duplicates("team_id").sort_values("team")
    possessions = pd.DataFrame(rows).assign(
        points=(2 * plays.fg2m + 3 * plays.fg3m + plays.ftm).to_numpy(),
        possessions=plays.count_as_possession.to_numpy(int),
        home=np.where(plays.offense_team_id == schedule.home_team_id.to_numpy()[game], 1, -1),
        game_id=pd.Categorical.from_codes(game, schedule.index),
        **{
            side: pd.Categorical.from_codes(
                pd.Index(teams.team_id).get_indexer(plays[f"{side}_id"]), teams.team
            )
            for side in ("offense_team", "defense_team")
        },
        **{name: plays[name].to_numpy() for name in ("period", "fg3a", "fg3m", "fta", "ftm")},
    )
    after = logs[logs.game_id.str.startswith("004")][columns].reset_index(drop=True)
    return Season(
        label=f"{year - 1}-{year % 100:02d}" + " playoffs" * playoffs,
        players=players,
        games=games[columns],
        possessions=possessions,
        schedule=schedule.assign(
            home=schedule.home_team_abbreviation, away=schedule.away_team_abbreviation
        )[["date", "home", "away"]],
        teams=dict(zip(teams.team, teams.team_name, strict=True)),
        playoff_games=None if playoffs or after.empty else after,
        previous=previous,
        about={
            "credit": "NBA.com statistics, as released by SportsDataverse under CC BY 4.0.",
            "simulated": False,
            "in_progress": False,
            "first_date": str(schedule.date.min().date()),
            "last_date": str(schedule.date.max().date()),
            "inputs": {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in paths},
            "gaps": {},
        },
    )
