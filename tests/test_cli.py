"""What the command says when it cannot go on, and `check`."""

import json
import subprocess
import sys

import pytest

import hoopbook
from hoopbook.cli import main

LOG = "Player,Date,PTS,MIN\nAnn,2024-01-13,12,30\nAnn,2024-01-15,20,31\nBo,2024-01-13,,DNP\n"


def test_help_loads_no_heavy_library():
    code = "import sys, hoopbook.cli; hoopbook.cli._parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_check_reports_how_a_file_is_read(tmp_path, capsys):
    (tmp_path / "log.csv").write_text(LOG)
    assert main(["check", str(tmp_path / "log.csv"), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rows_played"], report["players"], report["total_points"]) == (2, 1, 32)
    assert sum(report["set_aside"].values()) == 1
    assert main(["check", str(tmp_path / "log.csv")]) == 0
    assert "total_points: 32" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check absent.csv", "absent.csv"),
        ("fit --games absent.csv", "absent.csv"),
        ("fit --season 2024 --source .", "2023-24"),
        ("fit --season 1980-81 --source .", "1996-97"),
        ("fit --season 2024-25 --source .", "--source"),
        ("fit --season 2024-25 --demo", "one kind of data"),
        ("fit --until 2019-01-01", "needs a season"),
        ("fit --league wnba", "--season"),
        ("fit --demo --columns pts=Punkte", "your own"),
        ("fit --games log.csv --since 2031-01-01", "2031-01-01"),
        ("fit --demo --seed -1", "A seed is a whole number"),
        ("fit --games log.csv --seed 4000000000", "A seed is a whole number"),
        ("fit --playoffs", "needs a season"),
        ("build --player Korvr", "Kyle Korver"),
        ("build --team Netz", "Brooklyn Nets"),
        ("build --demo --player Zzyzx", "Nearest"),
        ("build --demo --team Zzyzx", "Nearest"),
        ("fit --games log.csv --only rapm", "--possessions"),
        ("fit --out log.csv", "another --out"),
    ],
)
def test_a_mistake_gets_a_short_message_and_writes_no_results(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(LOG)
    assert main(arguments.split()) == 2
    said = capsys.readouterr().err
    assert message in said
    assert len(said) < 600
    assert not list(tmp_path.glob("_build/*/results"))


def test_check_reads_several_files_together_and_takes_chosen_columns(tmp_path, capsys):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for day, file in enumerate(files, start=13):
        file.write_text(f"Player,Date,Zähler,Mood\nAnn,2024-01-{day},12,fine\n", "utf-8")
    assert main(["check", *map(str, files)]) == 2
    assert "--columns" in capsys.readouterr().err
    assert main(["check", *map(str, files), "--columns", "pts=Zähler", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["players"], report["total_points"], report["ignored"]) == (1, 24, ["Mood"])


def test_ratings_of_another_league_as_of_a_date(mirror, tmp_path):
    options = "fit --league WNBA --season 2024 --until 2024-06-30 --only ratings"
    assert main([*options.split(), "--source", str(mirror), "--out", str(tmp_path)]) == 0
    results = hoopbook.open_results(tmp_path)
    assert results.about("rapm")["last_date"] == "2024-06-30"
    assert results.league.minutes == 40
    assert "A'ja Wilson" in set(results.ratings()["player"][:30])
