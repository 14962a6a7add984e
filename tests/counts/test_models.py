"""Fits of simulated leagues, whose truth is known, and of awkward little files."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hoopbook.errors import HoopbookError, NotEnoughData
from hoopbook.models.counts import hierarchy
from hoopbook.models.counts.fitting import MODELS
from hoopbook.models.counts.sampling import ATTEMPTS


def covered(truth, low, high):
    return ((low <= truth) & (truth <= high)).mean()


@pytest.fixture(scope="module")
def streaky(fitted, league):
    """A tuned fit of players whose s.d. is a known multiple of the typical one."""
    widths = np.exp(np.random.default_rng(5).normal(0, 0.15, 80))
    ratio = np.tile(4 * widths**2, 60)
    rows, means = league(
        lambda mean, random: random.negative_binomial(mean / (ratio - 1), 1 / ratio), 80, 60
    )
    return fitted(rows, "tuned"), means, widths


def test_poisson_recovers_the_means_and_their_spread(fitted, league):
    rows, means = league(lambda mean, random: random.poisson(mean), players=100)
    fit = fitted(rows, "poisson")
    assert covered(means, fit.summary["mean_low"], fit.summary["mean_high"]) >= 0.89
    # An interval can cover by being wide, so its width is held to the sampling error too.
    width = fit.summary["mean_high"] - fit.summary["mean_low"]
    np.testing.assert_allclose(width, 3.92 * np.sqrt(fit.summary["mean"] / 30), rtol=0.15)
    np.testing.assert_allclose(fit.hyper["mean"], [means.mean(), means.std()], atol=0.2)
    np.testing.assert_allclose(fit.hyper["sd"], means.std() / np.sqrt([100, 200]), rtol=0.15)
    assert fit.summary["inconsistency"].isna().all()


def test_classic_recovers_means_and_inconsistencies(fitted, league):
    phi = np.random.default_rng(3).gamma(2, 1 / 2, 100)
    each = np.tile(phi, 30)
    rows, means = league(lambda mu, random: random.negative_binomial(each, each / (each + mu)), 100)
    summary = fitted(rows, "classic").summary
    assert covered(means, summary["mean_low"], summary["mean_high"]) >= 0.89
    assert covered(means**2 / phi, summary["low"], summary["high"]) >= 0.89


def test_tuned_recovers_means_widths_and_ranks(streaky):
    fit, means, widths = streaky
    summary = fit.summary
    assert covered(means, summary["mean_low"], summary["mean_high"]) >= 0.88
    assert covered(widths, summary["low"], summary["high"]) >= 0.88
    assert covered(stats.rankdata(widths), summary["rank_low"], summary["rank_high"]) >= 0.88
    assert stats.spearmanr(widths, summary["rank"]).statistic > 0.65
    assert fit.rankable


def test_players_who_are_equally_steady_cannot_be_ranked(fitted, league):
    rows, _ = league(lambda mean, random: random.poisson(mean / 10), players=80, games=60)
    fit = fitted(rows.rename(columns={"pts": "stl"}), "tuned", "stl")
    assert not fit.rankable
    assert fit.summary[["rank", "rank_low", "rank_high"]].isna().all(axis=None)
    assert np.isnan(fit.chance_steadier("p000", "p001"))
    with pytest.raises(HoopbookError, match="keeps no draws"):
        fit.draws("mean")


def test_per36_tells_changing_minutes_from_changing_play(fitted, league):
    rows, rates = league(lambda mean, random: mean, games=60)
    random = np.random.default_rng(2)
    fixed = rates.index[:20]
    rows["minutes"] = rows["minutes"].mask(rows["player_id"].isin(fixed), 25)
    rows["pts"] = random.negative_binomial(rows["pts"] * rows["minutes"] / 36, 1 / 2)
    summary = fitted(rows, "per36").summary
    assert covered(rates, summary["mean_low"], summary["mean_high"]) >= 0.85
    np.testing.assert_allclose((summary["sd"] ** 2 / summary["mean"]).mean(), 2, rtol=0.1)
    from_minutes = (rates / 36) ** 2 * stats.uniform(10, 30).var()
    share = (from_minutes / (from_minutes + 2 * rates * 25 / 36)).mask(rates.index.isin(fixed), 0)
    np.testing.assert_allclose(summary["minutes_share"], share, atol=0.12)


def test_queries_agree_with_the_draws_and_the_chances(streaky):
    fit, *_ = streaky
    np.testing.assert_allclose(fit.pmf.sum(axis=1), 1)
    np.testing.assert_allclose(fit.summary["forecast"], fit.summary["mean"], rtol=0.1)
    np.testing.assert_allclose(fit.draws("mean").mean(), fit.summary["mean"], rtol=0.03)
    draws = fit.draws("inconsistency")
    for first, second in zip(draws.columns[:20], draws.columns[20:40], strict=True):
        chance = fit.chance_steadier(first, second)
        assert chance == pytest.approx((draws[first] < draws[second]).mean(), abs=0.09)
        assert chance + fit.chance_steadier(second, first) == pytest.approx(1)
        low, high = fit.interval(first)
        assert fit.chance_of_at_least(first, high + 1) <= 0.1 < fit.chance_of_at_least(first, high)
        assert fit.chance_of_at_least(first, low + 1) <= 0.9 < fit.chance_of_at_least(first, low)
    assert fit.chance_of_at_least("p000", 0) == pytest.approx(1)
    assert fit.chance_of_at_least("p000", 1000) == 0


@pytest.mark.parametrize("model", MODELS)
def test_one_player_is_fitted_without_pooling(fitted, noisy_league, model):
    rows = noisy_league[0].query("player_id == 'p000'").assign(minutes=36)
    fit = fitted(rows, model)
    assert not fit.pooled
    assert not fit.rankable
    assert fit.summary.loc["p000", "mean"] == pytest.approx(rows["pts"].mean(), rel=0.06)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("players", "games", "mean"), [(12, 6, 1), (60, 1, 10), (1, 1, 10)])
def test_tiny_files_of_alike_players_converge(fitted, league, model, players, games, mean):
    rows, _ = league(lambda truth, random: random.poisson(mean, len(truth)), players, games)
    summary = fitted(rows, model).summary
    assert len(summary) == players
    assert (summary["mean_low"] < summary["mean_high"]).all()


def test_absent_columns_are_named(fitted, noisy_league):
    rows = noisy_league[0].assign(minutes=np.nan, blk=0)
    for stat, model, missing in [
        ("reb", "tuned", "rebounds"),
        ("blk", "tuned", "blocks"),
        ("pts", "per36", "minutes"),
    ]:
        with pytest.raises(NotEnoughData, match=f"no {missing}"):
            fitted(rows, model, stat)
    assert fitted(rows, "tuned").pooled


@pytest.mark.full
@pytest.mark.parametrize("stat", ["pts", "fg3m"])
def test_one_game_a_player_needs_one_attempt(fitted, real_season, stat):
    games = real_season("2020-21").games
    opening = games[games["game_id"].isin(games["game_id"].unique()[:10])]
    assert opening.groupby("player_id").size().median() == 1
    assert fitted(opening, "tuned", stat).diagnostics["attempts"] == 1


@pytest.mark.full
@pytest.mark.parametrize("stat", ["pts", "blk"])
def test_short_trajectories_give_the_posterior_of_long_ones(fitted, real_season, monkeypatch, stat):
    games = real_season("2022-23").games
    opening = games[games["game_id"].isin(games["game_id"].unique()[:25])]
    short = fitted(opening, "tuned", stat)
    assert short.sampled.sample.sample_stats["treedepth__"].max() <= 4
    for name in ("FEW_GAMES_ATTEMPTS", "RARE_COUNT_ATTEMPTS"):
        monkeypatch.setattr(hierarchy, name, ATTEMPTS[2:])
    long = fitted(opening, "tuned", stat)
    assert ((short.hyper["mean"] - long.hyper["mean"]).abs() < 0.2 * long.hyper["sd"]).all()
    np.testing.assert_allclose(short.hyper["sd"], long.hyper["sd"], rtol=0.15)
    widths = [fit.summary["mean_high"] - fit.summary["mean_low"] for fit in (short, long)]
    assert (widths[0] / widths[1]).mean() == pytest.approx(1, abs=0.04)
    assert ((short.summary["mean"] - long.summary["mean"]).abs() < 0.08 * widths[1]).all()


def test_any_column_of_counts_can_be_fitted_and_read_by_arviz(fitted, noisy_league):
    rows = noisy_league[0].rename(columns={"pts": "deflections"}).drop(columns="minutes")
    fit = fitted(rows, "classic", "deflections")
    tree = fit.to_arviz()
    mu = tree.posterior["mu"]
    assert dict(mu.sizes) == {"chain": 4, "draw": fit.diagnostics["draws"] // 4, "player_id": 40}
    np.testing.assert_allclose(
        mu.mean(["chain", "draw"]).to_series(), fit.summary["mean"], rtol=0.03
    )
    assert list(mu["player_id"]) == list(fit.summary.index)
    assert not tree.sample_stats["diverging"].any()
    assert (tree.sample_stats["step_size"].std("draw") < 1e-9).all()
    assert tree.observed_data["y"].sum() == rows["deflections"].sum()


@pytest.mark.parametrize("value", [-1, 2.5, "many", 501])
def test_a_value_that_is_no_count_is_named(fitted, noisy_league, value):
    rows = noisy_league[0].astype({"pts": object})
    rows.loc[7, "pts"] = value
    with pytest.raises(HoopbookError, match=f"row 7 has {value}"):
        fitted(rows, "tuned")


def test_little_data_never_looks_surer_than_much(fitted, league):
    widths = np.exp(np.random.default_rng(5).normal(0, 0.15, 50))
    ratio = np.tile(4 * widths**2, 50)
    rows, _ = league(
        lambda mu, random: random.negative_binomial(mu / (ratio - 1), 1 / ratio), 50, 50
    )
    cameos = pd.DataFrame({"player_id": ["none", "two", "thirty"], "pts": [0, 2, 30], "minutes": 3})
    fit = fitted(pd.concat([rows, cameos], ignore_index=True), "tuned")
    once, regulars = fit.summary.loc[cameos["player_id"]], fit.summary.query("games > 1")
    assert (once["high"] - once["low"]).min() > (regulars["high"] - regulars["low"]).max()
    assert once["rank"].isna().all()
    assert sorted(regulars["rank"]) == list(range(1, 51))
    assert np.isnan(fit.chance_steadier("none", "p000"))


@pytest.mark.parametrize(("points", "low", "high"), [(0, 0, 4), (20, 8, 33), (40, 22, 58)])
def test_a_forecast_from_one_game_is_wide(fitted, points, low, high):
    """About as wide as two real nights differ, each with a variance of 3 times its mean."""
    ends = fitted(pd.DataFrame({"player_id": ["a"], "pts": [points]}), "tuned").interval("a")
    assert ends[0] <= low
    assert ends[1] >= high
