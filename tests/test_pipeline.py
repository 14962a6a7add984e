"""Fits are reused, and nothing is lost to a failure, a kill or a second run."""

import contextlib
import dataclasses
import os
import re
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

import hoopbook
from hoopbook.cli import main
from hoopbook.errors import NotConverged, NotEnoughData, OutOfMemory
from hoopbook.pipeline import plans
from hoopbook.pipeline.jobs import Job
from hoopbook.pipeline.keys import job_key
from hoopbook.pipeline.output import locked_output
from hoopbook.pipeline.runner import run_jobs
from hoopbook.pipeline.staging import stage_edition
from hoopbook.results import fits

FIT = """import hoopbook, sys
hoopbook.fit(hoopbook.demo_season(int(sys.argv[1]), 4, 24), sys.argv[2], only="rapm")"""


def league(seed=0):
    return hoopbook.demo_season(seed, 4, 24)


def start_fit(seed, out):
    command = [sys.executable, "-c", FIT, str(seed), out]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def contents(out):
    files = (path for part in ("results", "tables") for path in (out / part).rglob("*.*"))
    return {path: path.read_bytes() for path in files}


def test_an_unchanged_season_is_not_fitted_again_and_a_refit_agrees(tmp_path, capsys):
    first = hoopbook.fit(league(), tmp_path, only="ratings").ratings()
    before = contents(tmp_path)
    assert "rapm/tuned" in capsys.readouterr().err
    hoopbook.fit(league(), tmp_path, only="ratings")
    assert capsys.readouterr().err == ""
    assert contents(tmp_path) == before
    again = hoopbook.fit(league(), tmp_path, only="ratings", refit=True).ratings()
    assert "rapm/tuned" in capsys.readouterr().err
    pd.testing.assert_frame_equal(first, again, check_exact=True)

    assert main(["fit", "--out", str(tmp_path)]) == 0
    assert contents(tmp_path)[tmp_path / "tables/rapm.csv"] == before[tmp_path / "tables/rapm.csv"]


def test_a_corrected_stat_refits_only_the_jobs_that_read_it():
    season = league()
    corrected = dataclasses.replace(season, games=season.games.assign(blk=season.games["blk"] + 1))
    old, new = (
        {job.name: job_key(job) for job in plans.edition(plans.halves_of(s, "counts"), 1).jobs}
        for s in (season, corrected)
    )
    assert {name for name in old if old[name] != new[name]} == {
        "counts/blk-tuned",
        "counts/lines",
        "counts/observed",
        "counts/skill",
    }


@pytest.mark.full
def test_a_killed_run_leaves_the_last_results_its_finished_fits_and_no_worker(tmp_path):
    hoopbook.fit(league(), tmp_path, only="rapm")
    before = contents(tmp_path)
    with start_fit(1, tmp_path) as run:
        finished = next(line for line in run.stderr if line.startswith("Fit 1/")).split()[2]
        workers = psutil.Process(run.pid).children(recursive=True)
        run.kill()
        assert workers
        wait_until(lambda: not any(map(is_alive, workers)))
    assert contents(tmp_path) == before

    with start_fit(1, tmp_path) as run:
        assert finished not in run.stderr.read()
    assert run.returncode == 0
    assert contents(tmp_path) != before


@pytest.mark.full
def test_two_runs_at_once_leave_one_whole_edition(tmp_path):
    runs = [start_fit(seed, tmp_path) for seed in (0, 1)]
    said = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], said
    stored = hoopbook.open_results(tmp_path).ratings()
    exported = pd.read_csv(tmp_path / "tables/rapm.csv").query("model == 'tuned'")
    assert list(exported["player"]) == list(stored["player"])
    assert list(exported["net"]) == pytest.approx(list(stored["net"]), abs=1e-4)


def test_what_becomes_of_fits_that_cannot_be_had(tmp_path, monkeypatch):
    def fail(error):
        raise error

    def plan(*jobs):
        monkeypatch.setattr("hoopbook.pipeline.count_jobs.jobs", lambda *_: list(jobs))

    hoopbook.fit(league(), tmp_path, only="ratings")
    plan(
        Job(fits.counts("stl", "tuned"), fail, {"error": NotConverged("It did not converge.")}),
        Job(fits.counts("blk", "tuned"), fail, {"error": NotEnoughData("No blocks.")}),
    )
    results = hoopbook.fit(league(), tmp_path, only="counts")
    assert results.why_missing(fits.counts("blk", "tuned")) == "No blocks."
    with pytest.raises(hoopbook.HoopbookError, match="did not converge"):
        results.counts("stl")
    assert len(results.ratings()) > 40, "the other half is kept"

    before = contents(tmp_path)
    plan(
        Job(
            fits.counts("pts", "tuned"),
            fail,
            {"error": NotConverged("Points failed.")},
            required=True,
        )
    )
    with pytest.raises(NotConverged, match="Points failed"):
        hoopbook.fit(league(), tmp_path, only="counts")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("function", "seconds"), [(bytearray, 0), (os._exit, 60)])
def test_a_shortage_of_memory_is_a_message(function, seconds, tmp_path):
    def too_much():
        return function(2**62 if function is bytearray else 9)

    with pytest.raises(OutOfMemory, match="ran out of memory"):
        run_jobs({tmp_path / "fit": Job(fits.TOTALS, too_much, {}, seconds)})
    assert not (tmp_path / "fit").exists()


def test_a_run_with_one_half_keeps_the_other(tmp_path, monkeypatch):
    monkeypatch.setattr("hoopbook.pipeline.count_jobs.jobs", lambda *_: [])
    ratings = hoopbook.fit(league(), tmp_path, only="ratings").ratings()
    results = hoopbook.fit(dataclasses.replace(league(1), possessions=None), tmp_path)
    assert results.halves == ["counts", "rapm"]
    pd.testing.assert_frame_equal(results.ratings(), ratings)


def test_ratings_alone_keep_the_checks_only_while_they_are_of_the_same_ratings(tmp_path):
    check = Job(fits.RAPM_HOLDOUT, dict, {"games_scored": 3})
    plan = plans.edition(plans.halves_of(league(), "ratings"), plans.SEED, "ratings")
    with locked_output(tmp_path) as output:
        stage_edition(output, dataclasses.replace(plan, jobs=[*plan.jobs, check]))
        output.commit()
    assert hoopbook.fit(league(), tmp_path, only="ratings").stored(check.fit)["games_scored"] == 3
    assert not hoopbook.fit(league(1), tmp_path, only="ratings").has(check.fit)


def test_a_refit_of_the_reference_outlives_a_run_that_names_no_data(mirror, tmp_path):
    out = ["--out", str(tmp_path)]
    assert main(["fit", "--source", str(mirror), "--only", "ratings", "--seed", "7", *out]) == 0
    assert main(["fit", *out]) == 0
    assert hoopbook.open_results(tmp_path).manifest["halves"]["rapm"]["seed"] == 7


def test_a_site_that_new_fits_leave_behind_says_so(tmp_path, capsys):
    page = tmp_path / "site" / "index.html"
    hoopbook.fit(league(), tmp_path, only="ratings")
    with locked_output(tmp_path) as output:
        (output.staged / "site").mkdir()
        (output.staged / "site" / "index.html").write_text('<body class="a">Old</body>')
        output.commit()
    hoopbook.fit(league(), tmp_path, only="ratings")
    assert "earlier fits" not in page.read_text("utf-8") + capsys.readouterr().err
    for seed in (1, 2):
        hoopbook.fit(league(seed), tmp_path, only="ratings")
        assert "out of date" in capsys.readouterr().err
        assert page.read_text("utf-8").count("earlier fits") == 1
        assert page.read_text("utf-8").endswith("Old</body>")


def test_a_scoreboard_never_replaces_an_edition(mirror, tmp_path, capsys):
    hoopbook.fit(league(), tmp_path, only="ratings")
    options = ["--only", "rapm", "--source", str(mirror), "--out", str(tmp_path)]
    assert main(["evaluate", "2016-17", *options]) == 2
    assert "another --out" in capsys.readouterr().err


@pytest.mark.full
def test_a_build_killed_among_its_pages_leaves_the_last_site_and_no_kernel(tmp_path):
    with locked_output(tmp_path) as output:
        (output.staged / "site").mkdir()
        (output.staged / "site" / "index.html").write_text("The last good site")
        output.commit()

    def kernel_is_running():
        with contextlib.suppress(psutil.Error):
            started[:] = psutil.Process(run.pid).children(recursive=True)
            return any("ipykernel" in " ".join(each.cmdline()) for each in started)

    options, started = ["build", "--out", str(tmp_path), "--player", "Jokic"], []
    with subprocess.Popen([sys.executable, "-m", "hoopbook", *options]) as run:
        wait_until(kernel_is_running)
        run.kill()
    wait_until(lambda: not any(map(is_alive, started)))
    assert (tmp_path / "site/index.html").read_text("utf-8") == "The last good site"
    assert main(options) == 0
    assert re.search("<title>[^<]*Nikola Jokić", (tmp_path / "site/leader.html").read_text("utf-8"))


def test_every_fit_of_an_edition_has_a_title_for_readers():
    season = hoopbook.demo_season(teams=4, games_per_team=6)
    titles = [job.fit.title for job in plans.edition(plans.halves_of(season), 1).jobs]
    assert len(set(titles)) == len(titles) > 20
    assert not [title for title in titles if "/" in title]
