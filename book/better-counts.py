# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Can we forecast a player’s nights better?

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd
from scipy.special import gammaln, ndtri, softmax, xlogy

import hoopbook
from hoopbook.report import (
    ODD_AND_EVEN,
    STATS,
    TWO_SEASONS,
    Observed,
    Subjects,
    available,
    charts,
    enough,
    fits,
    negative_binomial,
    prose,
    require,
    scoreboard,
    tail_counts,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.counts("pts", "classic"), fits.counts("pts", "tuned"), fits.OBSERVED)

# %%
season = results.label("counts")
names = results.roster("counts")["player"]
classic, tuned = results.counts("pts", "classic"), results.counts("pts", "tuned")
observed = Observed(results.stored(fits.OBSERVED))
nights, record = observed.histogram("pts"), observed.summary("pts").assign(player=names)
subjects = Subjects(results, player, team)
star = subjects.scorers[0]
name = names[star]
regulars = record[(record["games"] >= max(5, record["games"].median())) & (record["mean"] > 0)]

STEPS = {
    "classic": "The post’s model",
    "pooled": "1. Learn the scatter",
    "shape": "2. Fix the shape",
    "drift": "3. Allow for drift",
    "recent": "+ recent form",
    "tuned": "+ shots, last year",
}
tests = [fits.count_holdout(model) for model in ("classic", "pooled", "tuned")]
tested = results.has(tests[0]) and results.has(tests[-1])
if tested:
    held_out = [results.stored(test) for test in tests if results.has(test)]
    board = scoreboard(held_out).set_index("model")
    big = results.league.big_nights[0]
    tail = tail_counts(held_out).query("at_least == @big").set_index("model")
    board = board.join(tail[["expected", "observed"]]).fillna({"expected": 0, "observed": 0})
    before, after = board.loc["classic"], board.loc["tuned"]
    gain, margin = board["gain"], 1.96 * board["gain_se"]
    climb = np.expm1(pd.DataFrame({"more": gain, "low": gain - margin, "high": gain + margin}))
    # The error is measured across players, so one player has none.
    has_error = np.isfinite(after.gain_se)
    overall = climb.loc["tuned"]
    more_probability = f"{prose.pct(abs(overall.more))} {'less' if overall.more < 0 else 'more'}"
    wins, loses = after.gain > 2 * after.gain_se, after.gain < -2 * after.gain_se


def two_digits(value, low, high):
    return f"{prose.num(value, 2)} ({prose.num(low, 2)} to {prose.num(high, 2)})"


# %% language="prose" magic_args="if tested" tags=["answer"]
# {% if wins %}Yes.{% elif loses %}Not on these games.{% else %}These games cannot say for sure.{% endif %}
# We made three repairs to the post's model, fitted both versions to the first half of {{ season }}, and
# scored them on the second. {% if wins %}Our {term}`tuned` version gave the actual scores about
# **{{ more_probability }} probability**, game for game.{% elif loses %}The post's model
# scored better.{% elif has_error %}The gap between them is within the noise.{% else %}One player is too few
# to tell a gap from luck.{% endif %}
# {% if after.observed %}That half had {{ after.observed | plural("night") }} of {{ big }} or more: the post's model
# expected {{ before.expected | num }} and ours {{ after.expected | num }}.{% endif %}

# %% language="prose" magic_args="if not tested" tags=["answer"]
# Three repairs to the post's model should help: learn from the league how much players vary, give a
# night the right shape, and allow for players who change. {{ season }} has too few dated games to put
# them to a fair test, so this page shows how they work, and [the scoreboard](trust.md) how they have
# fared in other seasons.

# %%
# %%if tested
charts.figure(
    charts.intervals(
        climb.drop("classic").rename(STEPS).rename_axis("step").reset_index(),
        "step",
        "more",
        "low",
        "high",
        x_title="Extra probability on the actual score",
        x_format="~%",
        model="tuned",
        reference=0,
    ),
    title=f"Together the repairs put {more_probability} probability on games they never saw",
    alt="The held-out gain over the classic model after each step, with intervals.",
    note=f"{season}, {after.games:,.0f} later appearances{', with 95% intervals' if has_error else ''}. Zero is the post’s model. Each row builds on the one above, and the last is the tuned model.",
)

# %% language="prose" tags=["objectives"]
# - compare forecasts with a {term}`log score` on {term}`held-out` games;
# - let a league teach a model its own {term}`prior`;
# - tell a player's season from a forecast of {{ their }} later games;
# - use minutes as an {term}`exposure`, and test whether a trait is a skill.

# %% [markdown]
# ## How to judge a repair
#
# [Earlier](scoring-nights.md) we met two models of a night. The Poisson leaves too little room for big
# scores, and the post's negative binomial, which we call {term}`classic`, can leave far too much. It is
# easy to invent a third, and hard to know whether it is better, since a more flexible model fits its own
# games more snugly even when it forecasts worse.
#
# So we stop the season at its middle game, fit to what came before, and ask each model what chance it
# gave to every later score. The average logarithm of those chances is the log score
# {cite:p}`gneiting2007`. A model cannot cheat it: spread your bets too widely and every game costs a
# little, too narrowly and the surprises cost a lot. A gain of 0.01 means about 1% more probability on
# what happened, in a typical game.

# %% language="prose"
# ## First repair: learn what is typical
#
# Classic tells every player, before it has seen {{ them }} play, to expect a precision $\phi$ near 1. But we
# have a whole league from which to learn how much players vary. A good yardstick is the variance of a
# player's games divided by their mean, which is 1 for a Poisson.

# %%
has_league = enough(
    len(regulars) >= 16 and tuned.pooled,
    "There are too few players with five games or more to show what is typical of a league.",
)

# %%
# %%if has_league
ratios = pd.DataFrame(
    {
        "observed": regulars["variance"] / regulars["mean"],
        "classic": classic.summary["sd"] ** 2 / classic.summary["mean"],
        "tuned": tuned.summary["sd"] ** 2 / tuned.summary["mean"],
    }
).dropna()
groups = pd.qcut(regulars["mean"].rank(method="first"), min(10, len(regulars) // 8), labels=False)
typical = ratios.assign(mean=regulars["mean"]).groupby(groups).mean()
lowest, highest = typical.iloc[0], typical.iloc[-1]
charts.figure(
    charts.lines(
        typical.melt("mean", var_name="model", value_name="ratio"),
        "mean",
        "ratio",
        by="model",
        points=True,
        x_title="Points a game",
        y_title="Variance ÷ mean",
    ),
    title=f"For the top scorers the variance is {highest.observed:.1f} times the mean; classic says {highest.classic:.1f}",
    alt="Variance over mean against scoring average, in actual games and under the classic and tuned models.",
    note=f"{season}. The {len(regulars)} players with most games, in {len(typical)} equal groups by scoring average.",
)

# %% language="prose" magic_args="if has_league"
# The observed ratio is {{ lowest.observed | num(1) }} among the lowest scorers and
# {{ highest.observed | num(1) }} among the highest; classic says {{ lowest.classic | num(1) }} and
# {{ highest.classic | num(1) }}. Its ratio is $1 + \mu / \phi$, so a high scorer needs a large $\phi$ to
# look steady, and a large $\phi$ is just what its prior resists.
#
# The repair is to do for {term}`dispersion` what the post did for the mean: {term}`pool <pooling>` it.
# Give player $p$ a *width* $w_p$, such that {{ their }} variance is about $w_p^2 \mu_p$, and let
#
# $$
# \begin{aligned}
# \log w_p &= f(\text{average}_p) + \tau s_p z_p \\
# z_p &\sim \mathcal{N}(0, 1).
# \end{aligned}
# $$
#
# The curve $f$ is what is typical for {{ their }} scoring, and $\tau$ is how far players stray from it. Both are
# learned. Here $\tau$ is {{ two_digits(*tuned.hyper.loc["tau", ["mean", "low", "high"]]) }},
# so about two regulars in three have a width within roughly {{ tuned.hyper["mean"].tau | pct }} of typical. Regulars are most of
# what $\tau$ is learned from, and we have no right to assume that a newcomer is as typical as they are. So
# $s_p$ is near 1 for a regular and grows as games get fewer{% if tuned.priors %}: it is $\sqrt{1 + {{ tuned.priors.tau_games | num | tex }} / n_p}$ after $n_p$ games{% endif %}.
# Without it, one game could look surer than a whole season.
#
# This is where the previous chapter's {term}`inconsistency` comes from: a player's width over
# that of a typical player with the same mean, which is about the ratio of their standard deviations. The means are pooled more carefully too, on a log scale and
# among players with similar minutes, so that a two-minute cameo is not pulled towards a starter's average.

# %% language="prose"
# ## Second repair: the shape of a night
#
# Two distributions can share a mean and a variance and still disagree about big nights. The negative
# binomial lets a scoring rate rise further than it falls. But a star's has little room to rise: {{ they }} already
# plays most of the game and takes many of the shots.
#
# The *double Poisson* {cite:p}`efron1986` widens a Poisson in another way. It raises the probabilities
# to the power $1 / w^2$, as quasi-Poisson does, but then turns the result into a true distribution, by
# giving each score a weight and dividing by the sum.


# %% tags=["show"]
def double_poisson(y, mean, width):
    # Poisson log chances of y, at
    # its best mean and at this one.
    base = -gammaln(y + 1)
    best = base + xlogy(y, y) - y
    here = base + xlogy(y, mean) - mean
    gap = (here - best) / width**2
    return softmax(best + gap)


# %%
level, spread = tuned.summary.loc[star, ["mean", "sd"]]
width = max(spread / np.sqrt(level), 1.05)
scores = np.arange(int(level + 12 * width * np.sqrt(level)) + 20)
double = double_poisson(scores, level, width)
centre = double @ scores
variance = double @ (scores - centre) ** 2
shapes = pd.DataFrame(
    {
        "Double Poisson": double,
        "Negative binomial": negative_binomial(
            scores, centre, centre**2 / max(variance - centre, 1e-3)
        ),
    }
).rename_axis("points")
at_least = shapes[::-1].cumsum()[::-1]
huge = 5 * int(np.ceil((centre + 3.5 * np.sqrt(variance)) / 5))
fatter = at_least.at[huge, "Negative binomial"] / at_least.at[huge, "Double Poisson"]
charts.figure(
    charts.lines(
        at_least.loc[int(centre) : huge + 3].reset_index().melt("points"),
        "points",
        "value",
        by="variable",
        x_title="Points in a game",
        y_title="Chance of at least that many",
        log_y=True,
        y_format="~%",
    ),
    title=f"With the same mean and variance, the negative binomial makes a night of {huge}+ about {fatter:.1f} times as likely",
    alt="Two tail curves on a logarithmic scale, which agree near the average and part for big nights.",
    note=f"Both have mean {centre:.1f} and standard deviation {np.sqrt(variance):.1f}, close to {prose.possessive(name)} in {season}.",
)

# %% [markdown]
# The two part only on big nights, which are the ones that we ask about. At the other end of the scale, the
# shape comes from the rules of the game.

# %%
lump_at_one = np.exp(tuned.hyper.at["lump[1]", "mean"])
low_scores = np.arange(min(11, nights.shape[1]))
played = record["games"]
league = pd.DataFrame(
    {
        model: np.average(fit.pmf[low_scores], axis=0, weights=played[fit.pmf.index])
        for model, fit in {"classic": classic, "tuned": tuned}.items()
    }
).rename_axis("value")
real = (nights.sum() / played.sum()).reindex(range(3), fill_value=0)
charts.figure(
    charts.distribution(
        league.reset_index().melt("value", var_name="model", value_name="probability"),
        nights.sum(),
        by="model",
        x_title="Points in a game",
        x_domain=(0, low_scores[-1]),
    ),
    title=f"{'Players' if len(record) > 1 else name} scored exactly one point in {prose.pct(real[1], 1)} of games, and two in {prose.pct(real[2], 1)}",
    alt="Bars of how often each low score happened across the league, under the classic and tuned forecasts.",
    note=f"{season}, all {played.sum():,} appearances. Bars are actual games; lines are the models’ forecasts.",
)

# %% language="prose"
# To finish on exactly one point, a player must make one free throw and nothing else. No smooth curve
# knows that, so the {term}`tuned` model learns a few *lumps*, shared by the whole league, that multiply
# the chances of small scores. In {{ season }} the lump at one point is a factor of
# {{ lump_at_one | num(2) }}. Here is `stan/tuned.stan`, from its parameters on.

# %%
charts.stan_program("tuned.stan", "parameters {", fit=results.stored(fits.counts("pts", "tuned")))

# %% language="prose"
# `level` is close to the log of {{ their }} mean, `role` holds terms in {{ their }} minutes, `volume * trend` is the curve
# $f$, and `double_poisson` is much like our function above, with the lumps added. The first loop works out each player's
# chance of every score, and the second is the {term}`likelihood`. [The appendix](sampler.md) shows how we get
# the same posterior from two sums a player.
#
# The same program serves rebounds, steals and the rest. Since a width may fall below 1, it can even
# describe a count that is steadier than a Poisson, which no negative binomial can.

# %% language="prose"
# ## Third repair: players change
#
# So far a season has been a bag of games in no order. But starters get hurt, rookies earn minutes and
# trades change everything. A model that knew a player's past exactly would still be too sure of {{ their }}
# future.
#
# So there are two things to forecast. *Another game like those played* needs only the model above.
# *A later game* needs more: we move each player's mean by a few clues, and blur it by *drift*, the change
# that no clue foretells. {% if tuned.target == "later" %}This edition forecasts later games.{% else %}{{ season }} is over and has no later games, so
# this edition's chances are of the first kind. The test at the top of the page, and any edition of a season
# in progress, use the second.{% endif %}

# %%
shows_change = enough(
    tuned.pooled and len(regulars) > 0 and "later" in tuned.summary,
    "These results have too few players or games to show the clues at work, or come from an "
    "earlier version of the model.",
)

# %%
# %%if shows_change
CLUES = {
    "recent_counts": f"Recent scoring against {their} average",
    "recent_minutes": f"Recent minutes against {their} average",
    "shots": f"Points that {their} shots would usually yield",
    "last_season": f"{their.title()} average last season",
    "few_games": "The league’s average, for a reserve who is seldom used",
}
weights = pd.Series(tuned.form["weights"])[list(CLUES)]
charts.table(
    weights[weights != 0].rename(CLUES).rename_axis("Clue").to_frame("Weight"),
    {"Weight": 2},
    title="What each clue is worth, learned from the NBA’s 2017-18 to 2020-21",
)
moves = (tuned.summary["later"] - tuned.summary["mean"]).reindex(regulars.index)
mover = moves.abs().idxmax()
moved = tuned.summary.loc[mover]

# %% language="prose" magic_args="if shows_change"
# Each clue is a gap in points, discounted when few games stand behind it, and the forecast adds the gap
# times its weight. The clues overlap, so trust the forecast more than
# any one weight.{% if weights.last_season == 0 %} No previous season was available, so
# that clue is absent.{% endif %} The biggest move among regulars is {{ names[mover] | possessive }},
# from a mean of {{ moved["mean"] | num(1) }} so far to {{ moved.later | num(1) }} in later games{{ ", had there been any" if tuned.target != "later" else "" }}.
#
# {% if tuned.form.change == 0 %}These players change no more than chance would explain, so the forecast adds no drift.
# {% else %}Drift blurs a leading player's mean by about {{ (tuned.form.drift_sd * tuned.form.change ** 0.5) | pct }}, and that of a
# seldom-used reserve by several times as much. In the NBA a reserve also drifts *up*, partly because those
# whose roles grow play most of the later games.{% endif %}
#
# Only the forecast of later games uses any of this. A player's mean and {{ their }} inconsistency describe the season that {{ they }}
# had, with every game counted equally.

# %% language="prose" magic_args="if tested"
# ## What each step bought
#
# In all, the log score changes by {{ after.gain | signed(2) }} a game, which is the first chart's
# {{ more_probability }} probability. That rewards everything at once, so look at two plainer promises too. A
# forecast's central 80% should hold 80% of the games, for top scorers and for those with 15 games or fewer too, and its expected number of big nights should be
# near the actual one.

# %%
# %%if tested
steps = pd.DataFrame(
    {
        "80% range holds": board["coverage"],
        "For top scorers": board["coverage_stars"],
        "With few games": board["coverage_few"],
        f"{big}+ nights expected": board["expected"],
    }
).dropna(axis=1, how="all")
charts.table(
    steps.rename(STEPS).rename_axis("Model"),
    dict.fromkeys(steps, prose.pct) | {f"{big}+ nights expected": 0},
    title=f"The second half of {season}, which had {prose.plural(after.observed, 'night')} of {big} or more",
    highlight=[STEPS["tuned"]],
)
rises = board["gain"].diff().dropna()
best_step, shape = rises.idxmax(), board.loc["shape"]
too_narrow = after.coverage < 0.8 - max(0.015, 2 * np.sqrt(0.8 * 0.2 / after.games))

# %% language="prose" magic_args="if tested"
# {% if rises.max() > 0 %}The biggest step in log score is “{{ STEPS[best_step] }}”. {% endif %}{% if after.coverage - shape.coverage > 0.015 %}Drift
# and its clues take the 80% ranges from holding {{ shape.coverage | pct }} of later games to
# {{ after.coverage | pct }}{% else %}The tuned model's 80% ranges hold {{ after.coverage | pct }} of later
# games{% endif %}{% if too_narrow %}, so they are still {{ "too" if after.coverage < 0.76 else "a little" }} narrow{% endif %}.
# {% if (before.coverage - 0.8) | abs < 0.035 and before.coverage_stars > 0.87 %}The post's model
# looks respectable overall, at {{ before.coverage | pct }}, but holds {{ before.coverage_stars | pct }}
# for the top scorers. An average can hide a fault, so check the group that you care about.
# {% endif %}
#
# One half-season is a small test of rare nights, and we chose these repairs by trying them on 2017-18
# to 2020-21, which flatters them there. [The scoreboard](trust.md) repeats the test on later seasons,
# and for the other stats.

# %% language="prose"
# ## Do {{ their }} minutes vary, or {{ their }} play?

# %%
has_per36 = available(results, fits.counts("pts", "per36"))

# %% language="prose" magic_args="if has_per36"
# A reserve who scores 2 points in five minutes and then 12 in thirty looks wildly streaky, yet {{ they }}
# played just the same. The usual fix is to rescale each game to 36 minutes, and it makes things worse:
# one basket in a two-minute cameo becomes a 36-point night. The right fix leaves the points alone, and
# tells the model the minutes $m$ that {{ they }} had to score them in:
#
# $$
# \begin{aligned}
# \operatorname{E}[y \mid m] &= r_p \, m / 36 \\
# \operatorname{Var}(y \mid m) &= k_p \operatorname{E}[y \mid m].
# \end{aligned}
# $$
#
# {{ their | title }} rate per 36 minutes is $r_p$, and $k_p$ is pooled as the width was. We use the negative binomial
# whose variance is proportional to its mean, because two halves of a game then add up to a whole one.
# The law of total variance splits {{ their }} nights in two:
#
# $$
# \operatorname{Var}(y) = \underbrace{(r_p / 36)^2 \operatorname{Var}(m)}_{\text{minutes}}
# + \underbrace{k_p \operatorname{E}[y]}_{\text{play}}.
# $$

# %%
# %%if has_per36
per36 = results.counts("pts", "per36")
split = per36.summary.assign(player=names).reindex(regulars.index).dropna(subset="minutes_share")
can_split = enough(
    not split.empty, "Splitting a player's variance needs at least five games with minutes."
)

# %%
# %%if has_per36 and can_split
third = max(len(split) // 3, 1)
most, least = split.nlargest(third, "minutes"), split.nsmallest(third, "minutes")
victim = split.nlargest(2 * third, "minutes")["minutes_share"].idxmax()
if len(split) >= 6:
    charts.figure(
        charts.scatter(
            split,
            "minutes",
            "minutes_share",
            label="player",
            highlight=[name, names[victim]],
            model="per36",
            x_title="Minutes a game",
            y_title=f"Share of {their} variance due to minutes",
            y_format=".0%",
        ),
        title=f"Minutes explain {prose.pct(least['minutes_share'].mean())} of the variance for the least-used players, and {prose.pct(most['minutes_share'].mean())} for the most-used",
        alt=f"Each regular's share of scoring variance that comes from {their} minutes, against {their} minutes a game.",
        note=f"{season}, the {len(split)} players with most games. The title compares the bottom and top thirds by minutes.",
    )

# %%
# %%if has_per36 and can_split and per36.pooled
shown = [each for each in dict.fromkeys([*subjects.ranked[:4], victim]) if each in per36.pmf.index]
both = pd.concat(
    fit.summary.loc[shown].assign(player=names, model=fit.model) for fit in (tuned, per36)
)
by_game, by_minute = (fit.summary.at[victim, "inconsistency"] for fit in (tuned, per36))
charts.figure(
    charts.intervals(
        both,
        "player",
        "inconsistency",
        "low",
        "high",
        by="model",
        x_title=f"Scatter ÷ typical for {their} average",
        reference=1,
    ),
    title=f"{prose.possessive(names[victim])} inconsistency is {by_game:.2f} by the game and {by_minute:.2f} once minutes are allowed for",
    alt="Inconsistency with intervals for a few players, under the per-game and per-36 models.",
    note=f"{season}, with 95% intervals. “Tuned” counts whole games; “per 36” knows the minutes.",
)

# %% language="prose" magic_args="if has_per36 and can_split"
# For {{ names[victim] }}, minutes account for {{ split.minutes_share[victim] | pct }} of the variance{% if len(split) >= 6 %},
# the most of anyone outside the least-used third{% endif %}. One caution: coaches leave a hot player on and
# take a cold one off, so some of what we credit to minutes began as play.

# %% [markdown]
# ## Is consistency a skill?

# %%
has_skill = available(results, fits.SKILL)

# %% language="prose" magic_args="if has_skill"
# A ranking is only worth reading if it would come out much the same from other games. We can test that
# with no model at all. Deal each player's games into two piles, odd and even. In each pile, measure {{ their }}
# standard deviation against what is usual for {{ their }} mean. Then see whether the piles agree.

# %%
# %%if has_skill
skill = results.stored(fits.SKILL)
found = skill["correlations"]
repeats = found[found["measure"] == "inconsistency"]
points = found[found["stat"] == "pts"].set_index(["comparison", "measure"])
ODD, SEASONS = ODD_AND_EVEN, TWO_SEASONS
has_piles = enough(
    (ODD, "mean") in points.index, "Too few players have thirty games to deal into two piles."
)

# %%
# %%if has_skill and has_piles
within, of_means = points.loc[(ODD, "inconsistency")], points.loc[(ODD, "mean")]
across = points.loc[(SEASONS, "inconsistency")] if (SEASONS, "mean") in points.index else None
piles = skill["pairs"].query("comparison == @ODD").join(names, on="player_id")
charts.figure(
    charts.scatter(
        piles,
        "first",
        "second",
        label="player",
        highlight=[name],
        model="tuned",
        x_title=f"Inconsistency in {their} odd games",
        y_title=f"Inconsistency in {their} even games",
    ),
    title=f"Scoring consistency in one pile has a correlation of {prose.num(within.correlation, 2)} with the other",
    alt=f"Each player's inconsistency in {their} odd games against that in {their} even games.",
    note=f"{season}, the {within.players} players with at least 15 games in each pile. 1 is usual for {their} mean.",
)

# %% language="prose" magic_args="if has_skill and has_piles"
# The correlation is {{ two_digits(within.correlation, within.low, within.high) }}, against
# {{ of_means.correlation | num(2) }} for scoring averages. {% if within.low <= 0 %}So the two piles
# cannot tell scoring consistency from luck.{% else %}So players really do differ{% if within.correlation < 0.5 %},
# but most of what half a season seems to say about them is luck{% endif %}.{% endif %}
#
# Odd and even games share a season's circumstances: a player promoted in mid-season looks streaky in both
# piles. A second test is whether the trait survives the off-season. {% if across is none %}That needs the
# previous season, which this edition lacks.{% else %}Against the previous season the correlation is
# {{ two_digits(across.correlation, across.low, across.high) }}, so {% if across.low > 0 %}{{ "with more games to go on, " if within.low <= 0 else "" }}some of it
# seems to stay with the player, or at least with {{ their }} style and {{ their }} job{% else %}we cannot say that it
# does{% endif %}.{% endif %}

# %%
# %%if has_skill and has_piles and repeats['stat'].nunique() > 1
order = repeats[repeats["comparison"] == ODD].sort_values("correlation", ascending=False)
by_stat = repeats.set_index("stat").loc[order["stat"]].reset_index()
by_stat["stat"] = by_stat["stat"].map(STATS).str.capitalize()
by_stat["comparison"] = by_stat["comparison"].map({ODD: "Odd, even", SEASONS: "Two seasons"})
repeating = order[order["low"] > 0]
doubtful = [STATS[stat] for stat in order.loc[order["low"] <= 0, "stat"]]
charts.figure(
    charts.intervals(
        by_stat,
        "stat",
        "correlation",
        "low",
        "high",
        by="comparison",
        x_title="Correlation of inconsistency",
        reference=0,
    ),
    title=f"Consistency clearly repeats within the season in {len(repeating) or 'none'} of {len(order)} stats",
    alt="For each stat, how well inconsistency repeats between two sets of games, with intervals.",
    note=f"{season}, odd games against even{'' if across is None else ', and this season against last'}, with 95% intervals. At zero, one set of games says nothing about the other.",
)

# %% language="prose" magic_args="if has_skill and has_piles and repeats['stat'].nunique() > 1"
# {% if doubtful and len(repeating) %}The piles show no clear agreement in {{ doubtful | names }}.
# {% endif %}The smaller a count, the more of its scatter is plain chance, and the harder it is to see
# anything else. The previous chapter asks the tuned model
# [which stats can be ranked](consistency-rankings.md#free-throws-turnovers-and-the-rest).

# %% language="prose" tags=["summary"]
# - Judge a repair on games that the model has not seen.{% if tested %} In {{ season }} ours put
#   {{ more_probability }} probability on them than the post's{% if has_error %} (95% interval
#   {{ (100 * overall.low) | signed(0) }}% to {{ (100 * overall.high) | signed(0) }}%){% endif %}.{% endif %}
# - When there are many players, learn the prior from them.
# - Mean and variance do not settle the tails. Look at the shape, at both ends.
# - A forecast needs more doubt than a description, because players change.
# - Put minutes in the model, and leave the counts as they are.
# - Before ranking a trait, check that it repeats.

# %% [markdown]
# ## Exercises

# %%
mark = round(level) + 3
p = np.clip(round(tuned.chance_of_at_least(star, mark), 2), 0.01, 0.89)

# %% language="prose" tags=["exercise"]
# **No bluffing (pencil).** Say that {{ name }} reaches {{ mark }} points with probability {{ p | num(2) }}. You announce a
# probability $q$, and score $\log q$ if {{ they }} does and $\log(1 - q)$ if {{ they }} does not. Which $q$ is best on average? What
# does it cost to say {{ (p + 0.1) | num(2) }}?

# %% tags=["solution"]
q = np.array([p, p + 0.1])
expected = p * np.log(q)
expected += (1 - p) * np.log(1 - q)

# %% language="prose" tags=["solution"]
# With a true chance $p$, the expected score is $p \log q + (1 - p) \log(1 - q)$. Its derivative, $p / q - (1 - p) / (1 - q)$, is zero
# at $q = p$: honesty is best. Saying {{ q[1] | num(2) }} costs {{ (expected[0] - expected[1]) | num(3) }} a game. A
# plainly wrong forecast loses only a few hundredths, which is why gains of that size matter.

# %% language="prose" tags=["exercise"]
# **The trouble with rescaling (pencil).** A player scores {{ mark }} points per 36 minutes, with $k = 2$, and
# plays 4 minutes or 32, equally often. Find the standard deviation of {{ their }} "points per 36" in each kind
# of game. Then find the share of the variance in {{ their }} actual points that is due to minutes.

# %% tags=["solution"]
minutes = np.array([4, 32])
means = mark * minutes / 36
sds = np.sqrt(2 * means)
rescaled_sd = sds * 36 / minutes
total = means.var() + 2 * means.mean()
due_to_minutes = means.var() / total

# %% language="prose" tags=["solution"]
# The means are {{ means | list | map("num", 1) | names }}, and the variances twice those. Rescaling multiplies the standard deviations by
# $36 / m$, giving {{ rescaled_sd[0] | num(1) }} and {{ rescaled_sd[1] | num(1) }}: the cameos swamp
# everything, though {{ they }} plays no differently in them. In actual points, the variance of the means is
# {{ means.var() | num(1) }} and that of {{ their }} play averages {{ (2 * means.mean()) | num(1) }}, so minutes account for {{ due_to_minutes | pct }}.

# %% language="prose" tags=["exercise"]
# **What drift does to the tail (code).** Give {{ name }} a double Poisson with the chapter's `level` of {{ level | num(1) }} and
# `width` of {{ width | num(2) }}, and find {{ their }} chance of {{ huge }} or more. Now let the mean be uncertain, normal with a standard
# deviation of a tenth of itself. How much do the standard deviation of a night and that chance change?

# %% tags=["solution"]
y = scores
known = double_poisson(y, level, width)
# 199 evenly spread quantiles.
z = ndtri(np.arange(1, 200) / 200)
drifting = np.zeros(len(y))
for mean in level * (1 + z / 10):
    pmf = double_poisson(y, mean, width)
    drifting += pmf / len(z)
was = known[huge:].sum()
now = drifting[huge:].sum()


def sd(pmf):
    gaps = y - pmf @ y
    return np.sqrt(pmf @ gaps**2)


# %% language="prose" tags=["solution"]
# The standard deviation goes from {{ sd(known) | num(2) }} to {{ sd(drifting) | num(2) }}, a rise of
# {{ (sd(drifting) / sd(known) - 1) | pct }}. The chance of {{ huge }} goes from {{ was | one_in }} to
# {{ now | one_in }}, which is about {{ (now / was) | num(1) }} times as likely. Tails feel
# a little extra doubt long before the middle does.

# %% language="prose" tags=["exercise"]
# **A clue of your own (open).** Suggest something else that might improve the forecasts, such as the
# opponent, rest or an injured team-mate. How would you test it? Before you start, estimate the most that
# it could gain for {{ name }}, if it moved {{ their }} mean by a twentieth either way.

# %% tags=["solution"]
share = (level / 20 / spread) ** 2
ceiling = -np.log(1 - share) / 2

# %% language="prose" tags=["solution"]
# Build the clue only from what is known before each game, settle its details on some seasons, and score
# it once on others, pairing the two models game by game. For the estimate, treat a night as normal: a
# clue that removes a share $s$ of the variance gains $-\frac{1}{2} \log(1 - s)$. A move of {{ (level / 20) | sig }} points,
# where a night’s standard deviation is {{ spread | sig }}, gains {{ ceiling | sig(1) }} a game.
