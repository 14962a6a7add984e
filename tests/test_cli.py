"""What the command says when it cannot go on, and `check`."""

import json
import subprocess
import sys

import pytest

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
