# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Can you trust these error bars?

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd
from scipy import stats

import hoopbook
from hoopbook.report import (
    MODEL_NAMES,
    STATS,
    accuracy,
    available,
    charts,
    enough,
    fits,
    forecasts,
    on_court_calibration,
    pit_histogram,
    prose,
    scoreboard,
    shipped_scoreboards,
    simulated_calibration,
    tail_counts,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
rng = np.random.default_rng(0)

# %%
NAMES = MODEL_NAMES | {
    "post": "Post’s recipe",
    "bootstrap": "Bootstrap",
    "home": "Home court only",
    "minutes": "Minutes prior",
}
SLACK = 0.03  # Coverage this near its promise counts as kept.

count_tests = [fits.count_holdout(model) for model in MODEL_NAMES]
has_counts = all(map(results.has, count_tests))
has_holdout, has_replays = results.has(fits.RAPM_HOLDOUT), results.has(fits.COVERAGE)
record = shipped_scoreboards()
# Many simulated seasons say more than this edition's few, so the headline takes the project's.
long_run = record["simulated"].query("level == 0.95")
long_run_seasons = long_run["seasons"].groupby(long_run["model"]).max()
long_run = long_run.set_index(["model", "target", "group"]).sort_index()
rated_truly = long_run.loc[("tuned", "player"), "coverage"]
BEST_RATED = "rated best twentieth"
SIMULATED = {"Simulated ratings": "all", "Simulated, top-rated": BEST_RATED}
checks = []  # Test, model, promised, delivered, standard error.


def binomial_se(share, n):
    return np.sqrt(share * (1 - share) / n)


if has_counts:
    count_bundles = [results.stored(name) for name in count_tests]
    board = scoreboard(count_bundles).set_index("model").loc[list(MODEL_NAMES)]
    pit = pit_histogram(count_bundles).loc[lambda table: table["model"].isin(MODEL_NAMES)]
    scored = pit[pit["model"] == "tuned"].groupby("group")["games"].sum()
    for test, column, group in [
        ("Later nights", "coverage", "all"),
        ("Stars’ later nights", "coverage_stars", "stars"),
    ]:
        if scored[group] >= 1:
            checks += [
                (test, model, 0.8, board.at[model, column], binomial_se(0.8, scored[group]))
                for model in ("classic", "tuned")
            ]
if has_holdout:
    holdout = results.stored(fits.RAPM_HOLDOUT)
    on_court = on_court_calibration([holdout])
    on_court_95 = on_court[on_court["level"] == 0.95].set_index(["model", "group"])
    for model in ("classic", "tuned"):
        row = on_court_95.loc[model, "all"]
        checks.append(
            ("Later plus-minus", model, 0.95, row.coverage, binomial_se(0.95, row.players))
        )
if has_replays:
    replays = results.stored(fits.COVERAGE)
    simulated = simulated_calibration([replays])
    simulated_95 = (
        simulated[simulated["level"] == 0.95].set_index(["model", "target", "group"]).sort_index()
    )
    for test, group in SIMULATED.items():
        checks += [
            (test, model, 0.95, *long_run.loc[(model, "player", group), ["coverage", "se"]])
            for model in ("classic", "tuned")
            if group in rated_truly
        ]

checks = pd.DataFrame(checks, columns=["test", "model", "promised", "delivered", "se"])
checks["gap"] = checks["delivered"] - checks["promised"]
# A wide gap with a wider error is neither kept nor missed.
checks["kept"] = checks["gap"].abs() <= SLACK
checks["missed"] = ~checks["kept"] & (checks["gap"].abs() > 2 * checks["se"])
ours = checks[checks["model"] == "tuned"].set_index("test")
kept = checks.groupby("model")["kept"].sum()
undecided = [test.lower() for test in ours.index[~(ours["kept"] | ours["missed"])]]
own = ours[~ours.index.isin(SIMULATED)]
if own.empty or own["se"].min() > SLACK:
    headline = "These games are too few to say."
elif ours["missed"].all():
    headline = "Not on these games."
elif ours["missed"].any():
    headline = "Mostly." if ours["missed"].mean() < 0.5 else "Only in part."
elif undecided:
    headline = "As far as these games can tell."
else:
    headline = "Yes, on these tests."

# %% language="prose" tags=["answer"]
# **{{ headline }}**
# {% if has_counts %}Our 80% ranges for a night's points held
# {{ board.coverage.tuned | pct }} of unseen games.
# {% endif %}{% if has_holdout %}Our 95% ranges for a player's later plus-minus held
# {{ ours.delivered["Later plus-minus"] | pct }} of players.
# {% endif %}{% if has_replays %}In {{ long_run_seasons.tuned }} simulated NBA seasons, our 95% ranges for impact held
# {{ rated_truly["all"] | pct }} of true ratings{% if BEST_RATED in rated_truly %}, {{ rated_truly[BEST_RATED] | pct }} for the players rated highest,{% endif %} and
# {{ rated_truly.stars | pct }} for those who truly are the best.
# {% endif %}{% if not ours | length %}This edition has no test of its own, so the evidence is
# [the same models' record on NBA seasons](#the-record-over-several-seasons).{% endif %}

# %%
# %%if len(checks) > 0
tested = ["counts"] * has_counts + ["rapm"] * (has_holdout or has_replays)
seasons_here = prose.names(dict.fromkeys(map(results.label, tested)))
gaps = checks.assign(
    low=checks["gap"] - 2 * checks["se"],
    high=(checks["gap"] + 2 * checks["se"]).clip(upper=1 - checks["promised"]),
)
gaps[["gap", "low", "high"]] *= 100
charts.figure(
    charts.intervals(
        gaps,
        "test",
        "gap",
        "low",
        "high",
        by="model",
        reference=0,
        x_title="Held − promised (percentage points)",
    ),
    title=f"The tuned intervals pass {kept['tuned']} of {prose.plural(len(ours), 'test')}, and the classic ones {kept['classic']}"
    if len(undecided) < len(ours)
    else "These games are too few to judge the tuned intervals",
    alt="For each test, how far each model's coverage was from its promise. Zero is honest, left is overconfident and right is too cautious.",
    note=f"{seasons_here}{'; the simulations pool several NBA seasons' if has_replays else ''}. Tuned is our model, and classic the one that we started from. Left of zero is overconfident; right is too cautious. Bars are two standard errors. "
    f"A pass is within {100 * SLACK:.0f} points of zero."
    + " The truly best are not among these tests: no model that shrinks can promise for them."
    * has_replays
    + (f" Too noisy to call for the tuned model: {prose.names(undecided)}." if undecided else ""),
)

# %% [markdown] tags=["objectives"]
# - test an interval by its {term}`coverage`, and read a {term}`calibration` plot;
# - compare two models on {term}`held-out` games, with a {term}`standard error` on the difference;
# - explain why intervals that are right on average can fail for stars;
# - say what a {term}`bootstrap` measures, and what it leaves out.

# %%
TARGETS = {
    ("player", "all"): "Ratings",
    ("player", "stars"): "Ratings, truly best",
    ("player", "low minutes"): "Ratings, low minutes",
    ("difference", "all"): "Differences",
    ("lineup", "all"): "Line-ups",
    ("rank", "all"): "Ranks",
    ("rank", "stars"): "Ranks, truly best",
    ("rank", "low minutes"): "Ranks, low minutes",
}


def with_error(value, error, digits=2, write=prose.signed):
    if error > 1e-6:
        return f"{write(value, digits)}\xa0±\xa0{prose.num(error, digits)}"
    return write(value, digits) if abs(value) > 0 else None


def standing(gain, error):
    """Words that complete "A is ... B"."""
    if not abs(gain) > 2 * error:
        return "not clearly different from"
    return "clearly ahead of" if gain > 0 else "clearly behind"


def count_table(rows, title):
    table = pd.DataFrame(
        {
            "Gain on classic": [
                with_error(*pair, digits=3) for pair in rows[["gain", "gain_se"]].to_numpy()
            ],
            "Log score": rows["log_score"],
            "80% held": rows["coverage"],
            "For stars": rows["coverage_stars"],
        }
    )
    formats = {"Log score": 3, "80% held": prose.pct, "For stars": prose.pct}
    charts.table(table.rename(NAMES).rename_axis("Model"), formats, title, highlight=["Tuned"])


def accuracy_table(rows, title):
    rows = rows.loc[["home", "classic", "minutes", "tuned"]]
    table = pd.DataFrame(
        {
            "Error": rows["rmse"],
            "Skill ratio": [
                with_error(*pair, write=prose.num) or "0.00"
                for pair in rows[["skill_ratio", "skill_se"]].to_numpy()
            ]
            if rows["skill_ratio"].notna().all()
            else None,
            "Gain on minutes prior": list(map(with_error, rows["gain"], rows["gain_se"])),
        }
    )
    charts.table(table.rename(NAMES).rename_axis("Model"), {"Error": 2}, title, highlight=["Tuned"])


def named(rows):
    """The post's recipe takes the post's colour."""
    return rows.assign(model=rows["model"].replace({"post": "published", "bootstrap": "Bootstrap"}))


def calibration_plot(rows, x, y):
    return charts.calibration(
        rows, x, y, by="model", x_title="Promised", y_title="Held", x_domain=(0, 1), y_domain=(0, 1)
    )


# %% [markdown]
# ## An interval is a promise
#
# An 80% interval promises to hold the result four times in five. If it holds fewer, the model is
# overconfident; if more, it is vaguer than it need be. Keeping the promise is not enough, since "the
# same as any other player" can be perfectly calibrated and tell you nothing. So we ask two things of a
# forecast: that it be calibrated, and then that it be as sharp as possible {cite:p}`gneiting2007`.
#
# The test is the same throughout. We fit each model on the games before the date of the season's middle
# game, and score it on the rest. Earlier seasons may inform a {term}`prior`, but no scored game reaches
# the fit. When we call one model "clearly" ahead of another, we mean by more than two standard errors.

# %% [markdown]
# ## Forecasts of a night

# %%
has_counts = available(results, *count_tests)

# %% language="prose" magic_args="if has_counts"
# For each later game, find the percentile of the forecast at which the actual score fell: its
# {term}`PIT`. A score is a whole number and covers a range of percentiles, so we spread the game evenly
# over that range {cite:p}`czado2009`. An 80% interval holds the games between the 10th and the 90th,
# so its coverage comes from a histogram of the percentiles.


# %% tags=["show"]
# %%if has_counts
def coverage(bins, level):
    centre = (bins.low + bins.high) / 2
    held = abs(centre - 0.5) < level / 2
    return bins.share[held].sum()


# %%
# %%if has_counts
GROUPS = {
    "all": "All players",
    "stars": f"Stars ({results.league.star_points}+ a game in the first half)",
    "few games": "Players with 15 games or fewer in the first half",
}
curves = pd.DataFrame(
    [
        (group, model, level, coverage(bins, level))
        for (group, model), bins in pit.groupby(["group", "model"], sort=False)
        for level in np.arange(1, 10) / 10
        if scored[group] >= 1
    ],
    columns=["group", "model", "promised", "held"],
)
worst = (curves["held"] - curves["promised"]).abs().groupby(curves["model"]).max()


charts.figure(
    {
        GROUPS[group]: calibration_plot(rows, "promised", "held")
        for group, rows in curves.groupby("group", sort=False)
    },
    title=f"The {prose.possessive(worst.idxmin().replace('poisson', 'Poisson') + ' model')} worst miss is the smallest: within {prose.plural(np.ceil(100 * worst.min()), 'percentage point')} of the promise",
    alt="The share of later games inside each model's intervals, against the share promised. An honest model follows the diagonal.",
    note=f"Points, {results.label('counts')}: {scored['all']:,.0f} later games by players seen in both halves, {scored['stars']:,.0f} of them by stars. Below the diagonal is overconfident.",
)

# %% language="prose" magic_args="if has_counts"
# At 80%, the {term}`Poisson` holds {{ board.coverage.poisson | pct }} of games, the {term}`classic`
# negative binomial {{ board.coverage.classic | pct }} and the {term}`tuned` model {{ board.coverage.tuned | pct }}.{% if ours.missed["Later nights"] and ours.gap["Later nights"] < 0 %}
# So on these games, the tuned intervals are too narrow.{% endif %}
# {% if scored.stars >= 1 %}For stars the classic figure is {{ board.coverage_stars.classic | pct }}, and the
# tuned {{ board.coverage_stars.tuned | pct }}.{% if board.coverage_stars.classic > board.coverage.classic + 0.05 %}
# An average over the league can hide a group for which a model is far too vague.{% endif %}{% endif %}
#
# The {term}`log score` rewards calibration and sharpness together. The models forecast the same games,
# so we take the difference game by game, and the luck that they share cancels. Its standard error treats
# each player as one observation, since a misjudged player is misjudged every night.

# %%
# %%if has_counts
count_table(
    board,
    f"Points in the second half of {results.label('counts')}. Higher is better; ± is one standard error",
)
gain, gain_se = board.loc["tuned", ["gain", "gain_se"]]

# %% language="prose" magic_args="if has_counts"
# The tuned model is {{ standing(gain, gain_se) }} the classic one. On a typical night it gave the actual
# score {{ np.exp(gain) | num(2) }} times the probability.
#
# Neither test looks hard at the far tail, where the big nights are, so we count those separately.

# %%
# %%if has_counts
tails = tail_counts(count_bundles).loc[lambda table: table["model"].isin(MODEL_NAMES)]
tails = tails.pivot_table("expected", "at_least", "model")[list(MODEL_NAMES)].assign(
    observed=tails[tails["model"] == "tuned"].set_index("at_least")["observed"]
)
# The league's big night, or the highest score that enough games reached to be worth counting.
enough_games = min(20, tails["observed"].max() / 4)
mark = min(results.league.big_nights[0], tails.index[tails["observed"] >= enough_games].max())
at_mark = tails.loc[mark]
drawn = tails.loc[mark // 2 : tails.index[tails["observed"] > 0].max()].reset_index()
expected = drawn.melt("at_least", list(MODEL_NAMES), "model", "games").query("games >= 0.5")
axes = {
    "x_title": "Points",
    "y_title": "Games with at least that many",
    "log_y": True,
    "x_format": "d",
    "y_format": ",~r",
}
charts.figure(
    charts.lines(expected, "at_least", "games", by="model", **axes)
    + charts.scatter(drawn, "at_least", "observed", model="observed", **axes),
    title=f"Nights of {mark} or more: {at_mark.observed:,.0f} happened; the classic model expected {at_mark.classic:,.0f} and the tuned {at_mark.tuned:,.0f}",
    alt="The number of later games at or above each score, as observed and as each model expected, on a logarithmic scale.",
    note=f"The second half of {results.label('counts')}. Dots are what happened. The scale is logarithmic.",
)

# %% language="prose" magic_args="if has_counts"
# Chance alone moves a count of {{ at_mark.observed | num }} by about {{ np.sqrt(at_mark.observed) | num }},
# and by more when a few players supply most of it. A forecast made at mid-season also cannot know who is
# about to be handed the ball.

# %% [markdown]
# ## Forecasts from RAPM

# %%
has_holdout = available(results, fits.RAPM_HOLDOUT)

# %% language="prose" magic_args="if has_holdout"
# Nobody ever observes a player's true rating, so we test what the ratings imply. First, accuracy: given
# who was on the floor in each later game, and for how many possessions, predict the final margin. Most of
# a margin is luck, so all the errors look alike. The {term}`skill ratio` magnifies the part that can be
# won: knowing only who is at home scores 0, and classic {term}`RAPM` scores 1. The rival to beat is the
# *minutes prior*: RAPM that is also told that coaches give better players more minutes.

# %%
# %%if has_holdout
skill = accuracy([holdout])
accuracy_table(
    skill,
    f"Root mean squared error, in points, of {holdout['games_scored']:,} later margins in {results.label('rapm')}; ± is one standard error",
)
tuned_skill = skill.loc["tuned"]

# %% language="prose" magic_args="if has_holdout"
# {% if tuned_skill.skill_ratio == tuned_skill.skill_ratio %}On this season the tuned model is
# {{ standing(tuned_skill.gain, tuned_skill.gain_se) }} the minutes prior.
# One season is a blunt test, which is why [several are pooled below](#the-record-over-several-seasons).
# {% else %}On these games classic RAPM does no better than home court alone, so the ratio has no meaning,
# and only the errors can be compared.{% endif %}
#
# Second, the intervals. Each player's team has some {term}`net rating` while {{ they }} is on the floor in the
# second half. The model gives a {term}`predictive interval` for it, from its doubt about everyone {{ they }}
# played with and against, plus the luck of those possessions. We also test the post's recipe: the narrower
# error bars that the original analysis [appears to have used](published.md).

# %%
# %%if has_holdout
held = on_court_95["coverage"]
everyone = on_court[
    (on_court["group"] == "all") & on_court["model"].isin(["post", "classic", "tuned"])
]
charts.figure(
    calibration_plot(named(everyone), "level", "coverage"),
    title=f"Tuned 95% intervals held the later plus-minus of {prose.pct(held['tuned', 'all'])} of players; the post’s recipe held {prose.pct(held['post', 'all'])}",
    alt="The share of players whose later on-court net rating fell inside each model's intervals, against the share promised.",
    note=f"{results.label('rapm')}, {on_court_95.at[('tuned', 'all'), 'players']:,} players. “The post” is its recipe as we infer it.",
)

# %% language="prose" magic_args="if has_holdout"
# This is a lenient test. Much of each interval is the luck of the
# possessions, so a model could misjudge its doubt about the players and still pass.

# %% language="prose" magic_args="if 'rapm' in results.halves"
# ## When the truth is known

# %%
# %%if 'rapm' in results.halves
has_replays = available(results, fits.COVERAGE)

# %% language="prose" magic_args="if has_replays"
# To test the intervals for the ratings themselves, we invent the truth. Keep the season's line-ups, give
# every player a made-up rating, and replay each possession for 0, 1, 2 or 3 points. Then refit everything,
# penalties included, and count the intervals that hold. Each made-up rating is what the tuned prior expects of
# the player, plus a part of {{ their }} own that is built unlike the model’s: it has heavier tails, for one.

# %%
# %%if has_replays
rows = pd.DataFrame(
    [
        (words, model, *simulated_95.loc[(model, *key), ["coverage", "se"]])
        for key, words in TARGETS.items()
        for model in ("post", "classic", "tuned")
    ],
    columns=["target", "model", "coverage", "se"],
)
rows = rows.assign(
    low=(rows["coverage"] - 2 * rows["se"]).clip(0),
    high=(rows["coverage"] + 2 * rows["se"]).clip(upper=1),
)
covered = rows.pivot_table("coverage", "target", "model")
widths = simulated_95["width"].xs(("player", "all"), level=["target", "group"])
charts.figure(
    charts.intervals(
        named(rows),
        "target",
        "coverage",
        "low",
        "high",
        by="model",
        reference=0.95,
        x_title="95% intervals that held the truth",
        x_format=".0%",
    ),
    title=f"On this season’s line-ups, tuned intervals held {prose.pct(covered.tuned['Ratings'])} of true ratings",
    alt="Coverage of 95% intervals in simulated seasons, for ratings, differences, line-ups and ranks, under the post's recipe, classic and tuned RAPM.",
    note=f"{replays['seasons']} simulated seasons on the line-ups of {results.label('rapm')}; the dashed line is the promise, and bars are two standard errors. "
    "The truly best are a twentieth of the league, and low minutes the least-used third. The record below has more seasons.",
)

# %% language="prose" magic_args="if has_replays"
# Over all players, the post's recipe holds {{ covered.post.Ratings | pct }} and the classic fit
# {{ covered.classic.Ratings | pct }}. Classic intervals are {{ widths.classic | num(1) }} points wide on
# average, and tuned ones {{ widths.tuned | num(1) }}, counting the wide ones of players who hardly play. For the least-used players the tuned ones hold
# {{ covered.tuned["Ratings, low minutes"] | pct }}, against the classic {{ covered.classic["Ratings, low minutes"] | pct }}.
# The classic prior assumes that a player who hardly plays is average. In this simulation {{ they }} is only as good as
# the tuned prior expects, so that comparison favours the tuned model.
#
# Stars are the hard case for any model that uses {term}`shrinkage`. It pulls every estimate towards the
# ordinary, which is right on average and wrong for those who really are extraordinary. Pick out the
# players whose *true* ratings are highest, and you have picked those whom the prior underrates.
# The second exercise shows that even a perfect model behaves this way, and why that is no reason to
# mark up the players at the top of a leaderboard.

# %% language="prose" magic_args="if has_replays"
# ## Why not just bootstrap?
#
# A common way to put error bars on RAPM is to resample the games, refit, and see how much each rating
# moves {cite:p}`efron1979`. Here is that standard deviation beside the {term}`posterior` one.

# %%
# %%if has_replays
errors = replays["bootstrap"]
has_bootstrap = enough(
    errors is not None, "These possessions come from too few identified games to resample."
)

# %%
# %%if has_replays and has_bootstrap
errors = errors[errors["possessions"] > 0]
thirds = errors["possessions"].rank(method="first", pct=True)
ratio = errors["bootstrap_sd"] / errors["posterior_sd"]
ratio_low, ratio_high = ratio[thirds <= 1 / 3].median(), ratio[thirds > 2 / 3].median()
both = errors.rename(columns={"posterior_sd": "Posterior", "bootstrap_sd": "Bootstrap"}).melt(
    "possessions", var_name="method", value_name="sd"
)
charts.figure(
    charts.scatter(
        both,
        "possessions",
        "sd",
        by="method",
        x_title="Possessions played",
        y_title="S.d. of net rating (points per 100)",
    ),
    title="The bootstrap is surest about the players it has seen least"
    if errors["bootstrap_sd"][thirds <= 1 / 3].median()
    < errors["bootstrap_sd"][thirds > 2 / 3].median()
    else f"For the least-used players, the bootstrap’s errors are {prose.pct(ratio_low)} of the posterior’s",
    alt=f"Each player's bootstrap and posterior standard deviation against {their} possessions.",
    note=f"Classic RAPM, {results.label('rapm')}. Two dots a player.",
)
by_bootstrap = simulated_95.loc[("bootstrap", "player")]

# %% language="prose" magic_args="if has_replays and has_bootstrap"
# For the most-used third of players, the bootstrap's error is {{ ratio_high | pct }} of the posterior's,
# and for the least-used third {{ ratio_low | pct }}. The two answer different questions. The bootstrap asks
# how much the *estimate* would move on other games, and a player who hardly played is shrunk to about zero
# in every resample. The posterior asks how far the *truth* may be from the estimate, and about {{ them }} it
# knows next to nothing.
#
# In {{ by_bootstrap.seasons["all"] | plural("simulated season") }}, 95% intervals from the bootstrap held
# {{ by_bootstrap.coverage["all"] | pct }} of true ratings, and {{ by_bootstrap.coverage["low minutes"] | pct }}
# for the least-used players. Over all {{ replays["seasons"] }} seasons, the classic posterior intervals held
# {{ covered.classic.Ratings | pct }} and {{ covered.classic["Ratings, low minutes"] | pct }}.

# %% language="prose" magic_args="if results.simulated"
# ## This league's own truth
#
# This edition's league is itself simulated, by a program that knows nothing of our priors. So for once
# we can set the book's own estimates beside the right answers.

# %%
# %%if results.simulated
panels, truth_rows = {}, []


def against_truth(heading, truth, estimates, columns, unit):
    """Record each model's coverage, and draw the tuned one."""
    for model, table in estimates.items():
        rows = table[columns].set_axis(["estimate", "low", "high"], axis=1).assign(truth=truth)
        inside = rows["truth"].between(rows["low"], rows["high"]).mean()
        error = np.sqrt(((rows["estimate"] - rows["truth"]) ** 2).mean())
        truth_rows.append(
            (f"{heading}, {model}", inside, error, rows["estimate"].corr(rows["truth"]))
        )
    ends = pd.DataFrame({"at": [truth.min(), truth.max()]}).assign(same=lambda table: table["at"])
    axes = {"x_title": f"True {unit}", "y_title": "Estimate"}
    panels[heading] = charts.scatter(
        rows, "truth", "estimate", "low", "high", model="tuned", **axes
    ) + charts.lines(ends, "at", "same", **axes)


if results.has(fits.counts("pts", "tuned")):
    estimated = {model: results.counts("pts", model).summary for model in ("classic", "tuned")}
    against_truth(
        "Scoring",
        results.truth("counts")["mean_points"],
        estimated,
        ["mean", "mean_low", "mean_high"],
        "points a game",
    )
    volatility = {
        model: table["inconsistency"].rank().corr(results.truth("counts")["volatility"].rank())
        for model, table in estimated.items()
    }
if results.has(fits.rapm("tuned")):
    estimated = {model: results.rapm(model).table for model in ("classic", "tuned")}
    # A rating's zero is a convention, and the truth's is the average player.
    estimated = {
        model: table.filter(like="net") - table["net"].mean() for model, table in estimated.items()
    }
    against_truth(
        "RAPM",
        results.truth("rapm")["net"],
        estimated,
        ["net", "net_low", "net_high"],
        "net rating",
    )
truths = pd.DataFrame(truth_rows, columns=["Estimate", "95% held", "Typical error", "Correlation"])
charts.figure(
    panels,
    title="The tuned 95% intervals hold "
    + prose.names(
        f"{prose.pct(share)} of true {'averages' if heading == 'Scoring' else 'ratings'}"
        for heading, share in zip(panels, truths["95% held"][1::2], strict=True)
    ),
    alt=f"Each player's tuned estimate and interval against {their} true value, with the line on which they would be equal.",
    note="Simulated players. An interval holds the truth if it crosses the line. Any ratings are shifted to average zero, as the true ones do.",
)
charts.table(
    truths,
    {"95% held": prose.pct, "Typical error": 2, "Correlation": 2},
    "Both models against the truth. The error is a root mean square",
)

# %% language="prose" magic_args="if results.simulated and results.has(fits.counts('pts', 'tuned'))"
# Each simulated player also has a true streakiness: how much {{ their }} share of the shots varies from night to
# night. Its rank correlation with the tuned {term}`inconsistency` is {{ volatility.tuned | num(2) }}, and
# with the post's measure {{ volatility.classic | num(2) }}.{% if max(volatility.values()) < 0.5 %} One season reveals little of it.{% endif %}

# %% [markdown]
# ## The record over several seasons

# %%
record_seasons = list(record["rapm_by_season"]["season"].unique())
pooled_over = prose.plural(len(record_seasons), "NBA season")

# %% language="prose"
# A single season can flatter a model, so here are the same tests on the real NBA seasons
# {{ record_seasons | names }}. **This section is the same in every edition.** `hoopbook evaluate` recomputes it.

# %%
all_counts = record["counts"].set_index(["stat", "split", "model"]).sort_index()
points = all_counts.loc["pts", "halves"].loc[list(MODEL_NAMES)]
alternate = all_counts.T.get(("pts", "odd-even", "tuned"))
count_table(points, f"Points in {points.at['tuned', 'games']:,} later games, over {pooled_over}")
others = (
    record["counts"]
    .query("stat != 'pts' and split == 'halves' and model == 'tuned'")
    .set_index("stat")
)
behind = [STATS[stat] for stat in others.index[others["gain"] < 0]]

# %% language="prose"
# Pooled, the tuned model is {{ standing(points.gain.tuned, points.gain_se.tuned) }} the classic one. These
# games held {{ points.observed_40.tuned | num }} nights of 40 or more; it expected
# {{ points.expected_40.tuned | num }}, the classic model {{ points.expected_40.classic | num }} and the
# Poisson {{ points.expected_40.poisson | num }}.{% if alternate is not none %} A finished season’s pages forecast a game like those played, with no drift. Fitted that
# way on each player's odd games and scored on the even ones, it expected {{ alternate.expected_40 | num }} and saw
# {{ alternate.observed_40 | num }}.{% endif %}{% if others | length %} Beyond points, it has the better
# log score in {{ (others.gain >= 0).sum() }} of the {{ others | length | plural("other stat") }}{% if behind %}, and the
# worse in {{ behind | names }}{% endif %}.{% endif %}{% if "coverage_few" in points %} For players fitted on 15 games or fewer, its 80% range held
# {{ points.coverage_few.tuned | pct }} of later games, and {{ points.above_few.tuned | pct }} were above it.{% endif %}

# %%
# %%if "thresholds" in record
SPLITS = {"halves": "Second halves", "odd-even": "Even games"}
asked = record["thresholds"].query("model == 'tuned'").dropna(subset="ratio")
asked = asked.assign(
    night=asked["at_least"].astype(str) + "+ " + asked["stat"].map(STATS),
    test=asked["split"].map(SPLITS),
    low=asked["ratio"] - 2 * asked["ratio_se"],
    high=asked["ratio"] + 2 * asked["ratio_se"],
)
near = asked["ratio"].between(0.9, 1.1)
furthest = asked.loc[np.log(asked["ratio"]).abs().idxmax()]
charts.figure(
    charts.intervals(
        asked,
        *("night", "ratio", "low", "high"),
        by="test",
        reference=1,
        x_title="Games expected over games seen",
    ),
    title=f"{near.sum()} of {len(asked)} counts of big nights are within a tenth of what happened",
    alt="For the thresholds that fans ask about in each stat, the number of games that the tuned model expected over the number seen.",
    note=f"The tuned model, over {pooled_over}. Second halves are forecast from first halves, and even games from odd ones. Bars are two standard errors of single games’ luck.",
)

# %% language="prose" magic_args="if 'thresholds' in record"
# One total can be right by luck, so the chart has every threshold that fans ask about, under both tests. The furthest off is
# {{ furthest.night }} in {{ furthest.test | lower }}: {{ furthest.expected | num }} expected and {{ furthest.observed | num }} seen.

# %%
pooled_skill = record["rapm"].set_index("model")
accuracy_table(
    pooled_skill,
    f"Root mean squared error of {pooled_skill.at['tuned', 'games']:,} later margins, over {pooled_over}",
)
pooled_on_court = (
    record["on_court"].query("level == 0.95 and model == 'tuned'").set_index("group")["coverage"]
)

# %% language="prose"
# Tuned RAPM is {{ standing(pooled_skill.gain.tuned, pooled_skill.gain_se.tuned) }} the minutes prior. Its 95%
# intervals for later plus-minus held {{ pooled_on_court["all"] | pct }} of players:
# {{ pooled_on_court.stars | pct }} of those it rated highest, and {{ pooled_on_court["low minutes"] | pct }}
# of the least used.

# %%
RIVALS = {
    "counts_by_season": ("Points: tuned over classic", "Gain in log score a game"),
    "rapm_by_season": ("RAPM: tuned over the minutes prior", "Gain in skill ratio"),
}
by_season = {
    key: record[key]
    .query("model == 'tuned'")
    .loc[lambda rows: rows.get("split", pd.Series("halves", rows.index)) == "halves"]
    for key in RIVALS
}
gains = pd.concat(by_season)
ahead, clearly = ((gains["gain"] > margin).sum() for margin in (0, 2 * gains["gain_se"]))
charts.figure(
    {
        RIVALS[key][0]: charts.intervals(
            rows.eval("low = gain - 2 * gain_se").eval("high = gain + 2 * gain_se"),
            "season",
            "gain",
            "low",
            "high",
            model="tuned",
            reference=0,
            x_title=RIVALS[key][1],
        )
        for key, rows in by_season.items()
    },
    title=f"The tuned models come out ahead in {ahead} of {prose.plural(len(gains), 'comparison')}, and clearly in {clearly}",
    alt="The tuned models' gain over their rivals in each season of the stored scoreboard, with intervals.",
    note="Second halves of NBA seasons. Bars are two standard errors.",
)

# %%
by_target = long_run["coverage"].unstack("model").loc[list(TARGETS)]
by_target = (
    by_target.set_axis(pd.Index(TARGETS.values(), name="95% intervals for"))
    .filter(["tuned", "classic", "post", "bootstrap"])
    .rename(columns=NAMES)
)
charts.table(
    by_target,
    dict.fromkeys(by_target, prose.pct),
    f"Coverage in {long_run_seasons['tuned']} simulated seasons on those line-ups"
    + (
        f" ({long_run_seasons['bootstrap']} for the bootstrap)"
        if "bootstrap" in long_run_seasons
        else ""
    ),
)

# %% language="prose"
# Over the long run the tuned intervals hold {{ by_target.Tuned.Ratings | pct }} of ratings. Their worst row is
# “{{ by_target.Tuned.idxmin() }}”, at {{ by_target.Tuned.min() | pct }}.

# %% language="prose" magic_args="if BEST_RATED in rated_truly"
# ## Do they hold for your player?
#
# Nobody can pick out the truly best, since the truth is hidden. What a reader does know is how a player is rated, how much
# {{ they }} played and in what style, so an interval should keep its promise within each such group. We have three tests: true
# ratings in the simulations, plus-minus in real second halves, and plus-minus in the real next season, against the
# [projection](better-rapm.md#next-season).

# %%
# %%if BEST_RATED in rated_truly
by_group = pd.DataFrame({"Simulated rating": rated_truly, "Second half": pooled_on_court})
if "projection" in record:
    by_group["Next season"] = (
        record["projection"].query("level == 0.95").set_index("group")["coverage"]
    )
by_group = by_group.loc[pooled_on_court.index.drop("stars")]
by_group = by_group.rename({"all": "everyone", "big men": "bigs"}).rename(str.capitalize)
lowest, highest = by_group.min(axis=None), by_group.max(axis=None)
charts.table(
    by_group.rename_axis("Players"),
    dict.fromkeys(by_group, prose.pct),
    f"In every group the tuned 95% intervals held {prose.pct(lowest)} to {prose.pct(highest)}, over several NBA seasons",
)

# %% language="prose" magic_args="if BEST_RATED in rated_truly"
# The last columns are the more lenient tests, because much of a plus-minus is luck. They are also the ones on real games.

# %% language="prose" magic_args="if 'games' in record"
# ## Teams, games, careers and stat lines
#
# [Forecasts built from the ratings](games.md) make promises too. Again we fit on first halves of NBA seasons and score
# the second, knowing only the teams, the court and who played.

# %%
# %%if "games" in record
games, sides = record["games"].set_index("model"), record["teams"].set_index("model")
tonight, changes = games.loc["tonight"], record["changes"].iloc[0]
forecasts.game_calibration({pooled_over: record["game_calibration"]})

# %% language="prose" magic_args="if 'games' in record"
# - **Games.** The 80% ranges for the margin held {{ tonight.coverage_80 | pct }} of results. The {term}`log loss` on the winner is
#   {{ tonight.log_loss | num(3) }}, against {{ games.log_loss.margins | num(3) }} for teams’ earlier margins.
# - **Teams.** Given who played, the 95% range for a team’s later average margin held {{ sides.coverage_95.tonight | pct }} of
#   {{ sides.teams.tonight | plural("team") }}. From the first half’s usual minutes it held {{ sides.coverage_95.rotation | pct }}: a team’s interval does not
#   cover injuries and trades that are still to come.
# - **Trades.** Too few happen to test alone, but players miss games and change teams all season. For each point by which such a
#   change was forecast to move a margin, it moved by {{ changes.slope | interval(changes.slope - 1.96 * changes.slope_se, changes.slope + 1.96 * changes.slope_se) }}.

# %%
# %%if "careers" in record
careers = record["careers"].set_index("model")
careers = careers.eval("low = slope - 1.96 * slope_se").eval("high = slope + 1.96 * slope_se")

# %% language="prose" magic_args="if 'careers' in record"
# **Careers.** Did a player really improve? We estimate each change between two seasons from half of their games, and see how much
# of it shows in the other half. Of the plain difference between two ratings, a share of
# {{ careers.slope.difference | interval(careers.low.difference, careers.high.difference) }} shows. Of the change on the [player card](player.md), which allows for
# the prior that links the seasons, {{ careers.slope.change | interval(careers.low.change, careers.high.change) }} does, where 1 is right. This test prompted that method, so it is not a
# fresh one.

# %% language="prose" magic_args="if 'lines' in record"
# **Stat lines.** We count the double-doubles and other lines that the forecasts expected. The allowance for players who chase a
# triple-double was added after a first miss on these same seasons.

# %%
# %%if "lines" in record
forecasts.line_ratios(record["lines"])

# %% [markdown]
# ## What these tests do not show
#
# The simulations assume that players add up and stay the same all season, as the models do, and their
# truth is centred on the tuned prior, which favours that model. They show that the arithmetic is honest,
# and not that basketball obeys it. Second halves have mostly the same team-mates as first halves, so they barely test
# how credit is shared among them. The next season does, and [another chapter](public-ratings.md) uses it to
# compare our ratings with the public ones.
#
# No scored game reaches a fit or the weights of its prior. But we chose the tuned models’ features by their scores, and
# fitted a few constants, on NBA seasons that are also in this record, so it may flatter them a little. A season that has been played
# since, or another league, is a fresh test.

# %% language="prose" tags=["summary"]
# - An interval is tested by counting what it holds, on games that the fit never saw or against a known truth.
# {% if len(undecided) < len(ours) %}- In this edition the tuned intervals pass {{ kept.tuned }} of {{ ours | length | plural("test") }}{% if ours.missed.any() %}.
#   They miss on {{ ours.index[ours.missed].str.lower().to_list() | names }}{% endif %}{% if undecided %}.
#   These games are too few to judge {{ undecided | names }}{% endif %}.
# {% endif %}- Compare models on the same games, and give the difference a standard error.
# - Shrinkage keeps its promise over the league, and not for the truly exceptional.
# - A bootstrap of a shrunken estimate measures its stability, and not its distance from the truth.

# %% [markdown]
# ## Exercises

# %%
# The exercises take their sizes from this edition.
players = len(results.roster(results.halves[-1]))
noise = round(1 + 500 / (players + 100), 1)

# %% language="prose" tags=["exercise"]
# **How many cases? (pencil).** A model's 95% intervals hold 92% of {{ players | num }} independent results, one for each of this
# edition’s players. Is that evidence against it? How many results would put a coverage of 92% two standard errors
# from the promise?

# %% tags=["solution"]
se = binomial_se(0.95, players)
needed = 0.95 * 0.05 / (0.03 / 2) ** 2

# %% language="prose" tags=["solution"]
# The standard error is $\sqrt{0.95 \times 0.05 / {{ players | num | tex }} }$, or {{ (100 * se) | num(1) }} percentage points, so 92% is
# {{ (0.03 / se) | num(1) }} standard errors short: {{ "good" if 0.03 / se > 2 else "weak" }} evidence. Two take about {{ needed | sig }} results, and more if
# they are team-mates, whose errors go together.

# %% language="prose" tags=["exercise"]
# **A perfect model and its stars (code).** Draw true ratings from $\mathcal{N}(0, 1)$ and observe each with normal
# noise of variance {{ noise | num(1) }}. Find the coverage of the exact posterior’s
# 95% intervals for everyone, for the top twentieth by true rating, and for the top twentieth by
# estimate.

# %% tags=["solution"]
truth = rng.normal(size=200_000)
seen = rng.normal(truth, noise**0.5)
share = 1 / (1 + noise)
estimate = share * seen
reach = 1.96 * np.sqrt(1 - share)
inside = abs(truth - estimate) < reach


def held_at_top(score):
    cut = np.quantile(score, 0.95)
    return inside[score > cut].mean()


# %% language="prose" tags=["solution"]
# The intervals hold {{ inside.mean() | pct }} overall, {{ held_at_top(truth) | pct }} for the truly best and
# {{ held_at_top(estimate) | pct }} for those who look best. A correct posterior keeps its promise for any group
# chosen from the data, such as the top of a leaderboard. It makes none for a group chosen by the truth.

# %% language="prose" tags=["exercise"]
# **Gaming the test (open).** Invent a forecaster whose 80% intervals hold exactly 80% of results, and which
# is useless. What would expose it? Show that your answer works on simulated players, whose abilities have a
# standard deviation of {{ (3 * noise) | num(1) }} and whose results add luck with one of 5.

# %% tags=["solution"]
spread = 3 * noise
ability = rng.normal(10, spread, 100_000)
result = rng.normal(ability, 5)
informed = stats.norm(ability, 5)
lazy = stats.norm(10, np.hypot(spread, 5))


def held_by(forecast):
    pit = forecast.cdf(result)
    return np.mean(abs(pit - 0.5) < 0.4)


def log_score(forecast):
    logs = forecast.logpdf(result)
    return logs.mean()


# %% language="prose" tags=["solution"]
# A lazy forecaster gives every player the league's distribution. Its intervals hold {{ held_by(lazy) | pct }}
# of results, and those of one who knows each player {{ held_by(informed) | pct }}. The log score exposes it, at
# {{ log_score(lazy) | num(2) }} against {{ log_score(informed) | num(2) }}, and so would its coverage among high scorers alone.
