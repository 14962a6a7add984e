# ---
# jupyter:
#   title: A line-up
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy.special import ndtr

import hoopbook
from hoopbook.report import (
    Subjects,
    accuracy,
    charts,
    fits,
    impact,
    prose,
    published,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
require(results, fits.rapm("classic"), fits.rapm("tuned"))

# %%
season, names = results.label("rapm"), impact.player_names(results)
classic, tuned = results.rapm("classic"), results.rapm("tuned")
subjects = Subjects(results, player, team)
five, dream, code = list(subjects.five), list(subjects.dream_five), subjects.lineup_team
club = results.teams("rapm").get(code, code)

# %% language="prose"
# # How good is {% if club %}this {{ club }}{% else %}the most-used{% endif %} five?

# %%
post = published("rapm")
unit, unit_tuned = classic.lineup(five), tuned.lineup(five)
short = impact.surnames(names[five])
direction = "better" if unit_tuned.net > 0 else "worse"
sure = max(unit_tuned.chance_positive, 1 - unit_tuned.chance_positive)
verdict = (
    f"{'Clearly' if sure > 0.975 else 'Probably'} {direction} than average"
    if sure > 0.8
    else "Hard to tell from average"
)

# %% language="prose" tags=["answer"]
# {{ verdict }}. Our {term}`tuned` model rates {{ short | names }} at
# **{{ unit_tuned.net | interval(unit_tuned.low, unit_tuned.high, sign=True) }}** points per 100 possessions in {{ season }}, against five
# average players. That is their level. Over one night of 100 possessions, luck could make the margin anything from
# **{{ unit_tuned.night_low | span(unit_tuned.night_high, sign=True) }}**.

# %%
ranges = pd.DataFrame(
    {"what": what, "model": model, "net": found.net, "low": found[low], "high": found[high]}
    for what, low, high in [
        ("Their level", "low", "high"),
        ("One night", "night_low", "night_high"),
    ]
    for model, found in {"classic": unit, "tuned": unit_tuned}.items()
)
charts.figure(
    charts.intervals(
        ranges, "what", "net", "low", "high", x_title=impact.NET, by="model", reference=0
    ),
    title=f"One night is about {prose.num(unit_tuned.night_sd / unit_tuned.sd)} times as uncertain as their level",
    alt="95% intervals for the line-up's expected rating and for one night's result, under both models.",
    note=f"{season}. 95% intervals. A night is 100 possessions at each end; the ratio is the tuned model’s.",
)

# %% [markdown] tags=["objectives"]
# - put an interval on any five players, using their whole {term}`covariance` matrix;
# - tell doubt about a rating from the luck of a game;
# - recognise a line-up for which the model is guessing.

# %%
most_starts = classic.usual_fives.get(code, five)
left_out = [names[each] for each in most_starts if each not in five]
brought_in = [names[each] for each in five if each not in most_starts]

# %% language="prose"
# ## Five ratings add up
#
# {% if subjects.five_is_the_posts %}{cite:t}`jacobs2019` rates these five {{ club }}, so we use them too{% if left_out %}, although the
# team’s usual five has {{ left_out | names }} in place of {{ brought_in | names }}{% endif %}.{% else %}{cite:t}`jacobs2019` goes on to rate a whole line-up. Ours is {% if club %}this team’s usual five, chosen by starts where those are known and then by playing time{% else %}the five who played
# together most{% endif %}.{% endif %} {% if unit.possessions_together %}All five were on the floor together for {{ unit.possessions_together | plural("possession") }} at each end.
# {term}`RAPM` does not depend on those alone.{% else %}They were never all on the floor together, but {term}`RAPM` can rate them all the same.{% endif %} It assumes that players’ effects add, so every possession that any of them played is evidence.

# %%
best_of_five = tuned.table.net[five].idxmax()
charts.figure(
    impact.rating_intervals(results, tuned.table.net[five].sort_values(ascending=False).index),
    title=f"The tuned model rates {names[best_of_five]} highest of the five",
    alt="The five players' net ratings with 95% intervals, under both models.",
    note=f"{season}. 95% intervals.",
)

# %% language="prose"
# The {term}`classic` ratings sum to {{ unit.net | signed }} and the tuned ones, [which we recommend](better-rapm.md), to
# {{ unit_tuned.net | signed }}. Both are margins over five players rated zero, and
# [the two zeros differ](rapm.md#the-top-of-the-table-with-bounds): an average five on the floor rates {{ (5 * impact.on_the_floor(classic.table)) | signed }} on the
# classic scale and {{ (5 * impact.on_the_floor(tuned.table)) | signed }} on the tuned one.
#
# ## Their errors do not simply add
#
# The sum has ten terms, an offence and a defence for each player. Its variance is $c^\top \Sigma c$, where $c$ has a one for each of
# them. In other words, add up every entry of their 10 × 10 block of $\Sigma$.

# %%
matrix = classic.covariance(five)


def between(one, other):
    part = matrix.xs(one, level="side").xs(other, level="side", axis="columns")
    return pd.DataFrame(part.to_numpy(), list(short), list(short))


ends = {"Offence": between("offense", "offense"), "Defence": between("defense", "defense")}
same_end = np.concatenate([end.to_numpy()[np.triu_indices(5, 1)] for end in ends.values()])
across = between("offense", "defense").abs().max(axis=None)
charts.figure(
    {
        heading: charts.heatmap(end, legend="Covariance", value_format=".2f")
        for heading, end in ends.items()
    },
    title=f"Of the {len(same_end)} covariances between team-mates at the same end, "
    f"{'all' if (same_end < 0).all() else (same_end < 0).sum()} are negative",
    alt="The posterior covariances among the five players' offences, and among their defences.",
    note=f"{season}, classic RAPM. The diagonals hold the variances. The block’s other 50 entries "
    f"pair an offence with a defence, and the largest in size is {prose.sig(across, 1)}.",
)
mates = list(combinations(five, 2))
closest = min(mates, key=lambda two: classic.net_covariance.loc[two])

# %% language="prose"
# A negative entry is a dispute over credit. When two players share the floor, the data say how well they did *together* more clearly
# than who was responsible, so overrating one tends to go with underrating the other. The lowest covariance here is between
# {{ short[closest[0]] }} and {{ short[closest[1]] }}, who shared {{ classic.shared_possessions.loc[closest] | plural("possession") }}.
# In a sum, such errors partly cancel. The two panels look alike because a covariance depends on who played with whom, not on who scored.

# %% tags=["show"]
block = classic.covariance(five).values
variance = block.sum()
diagonal_only = block.trace()
assert np.isclose(variance, unit.sd**2)

# %%
widths = pd.DataFrame(
    {"what": what, "model": model, "net": found.net, "reach": 1.96 * found[sd]}
    for what, sd in {"With covariances": "sd", "Without": "sd_independent"}.items()
    for model, found in {"classic": unit, "tuned": unit_tuned}.items()
).eval("low = net - reach\nhigh = net + reach")
inflation = unit.sd_independent / unit.sd - 1
charts.figure(
    charts.intervals(
        widths, "what", "net", "low", "high", x_title=impact.NET, by="model", reference=0
    ),
    title=f"Ignoring the covariances makes the classic interval {prose.pct(abs(inflation))} too "
    + ("wide" if inflation > 0 else "narrow"),
    alt="The line-up's 95% interval with and without the covariances between its players.",
    note=f"{season}. “Without” treats the five net ratings as independent.",
)

# %% language="prose"
# The diagonal comes to {{ diagonal_only | num(1) }} and the other ninety entries to {{ (variance - diagonal_only) | signed }}, for a
# variance of {{ variance | num(1) }} and a classic interval of {{ unit.low | span(unit.high, sign=True) }}. No table of individual error bars could have
# given you that.{% if subjects.five_is_the_posts %} The post
# reports a rating of {{ post["lineup"]["net"] | signed(2) }} and a variance of {{ post["lineup"]["variance"] | num(1) }}, which gives
# {{ post["lineup"]["low"] | span(post["lineup"]["high"], sign=True) }}; we have [not been able to explain](published.md) the difference in variance.{% endif %}
#
# ## A rating is not a result
#
# That interval is for their *expected* margin, the one that they would settle at over endless play. A night adds luck. Give them
# $n$ possessions at each end, each adding a variance $v$, and the margin per 100 has variance
#
# $$
# \underbrace{c^\top \Sigma c}_{\text{doubt}} + \underbrace{2v / n}_{\text{luck}}.
# $$
#
# If possessions were independent, $v$ would be the variance of one. But where teams ease off with a lead and press when they trail, part of
# every lucky run is given back. So we measure [that pull](better-rapm.md#the-score-pulls-back), and take for $v$ only what lasts to the final score.

# %% tags=["show"]
doubt = unit_tuned.sd**2
luck = 2 * tuned.possession_variance / 100
night_sd = np.sqrt(doubt + luck)
ahead = ndtr(unit_tuned.net / night_sd)

# %%
held = results.stored(fits.RAPM_HOLDOUT) if results.has(fits.RAPM_HOLDOUT) else None
real_miss = accuracy([held]).rmse.tuned if held else None
# For a five near average the two chances agree, and would teach nothing.
chances_agree = abs(unit_tuned.chance_positive - ahead) < 0.1
if_better = ndtr(5 / np.array([unit_tuned.sd, night_sd]))

# %% language="prose"
# Over 100 possessions, {{ "about" if results.league.minutes >= 48 else "more than" }} a whole game, the tuned model puts doubt at {{ doubt | sig }} and luck at {{ luck | sig }}, or
# {{ (luck / (doubt + luck)) | pct }} of the total. So keep two questions apart. The chance that they *are better* than five average players is {{ unit_tuned.chance_positive | chance }}. The chance
# that they *outscore* them tonight is {{ ahead | chance }}.{% if chances_agree %} Were they rated +5, the two would be
# {{ if_better[0] | chance }} and {{ if_better[1] | chance }}.{% endif %} More data would shrink the {term}`credible interval` for their level, but
# would leave the {term}`predictive interval` for a night at ±{{ (1.96 * luck ** 0.5) | num }}.
# {% if held %}
# We can check that. The formula gives a night a standard deviation of {{ night_sd | num(1) }} points, and the model typically missed the final margins of
# [games that it had not seen](better-rapm.md#what-each-step-buys) by {{ real_miss | num(1) }}.{% if results.league.minutes < 48 %} Those games were shorter than 100 possessions.{% endif %}
# {% endif %}

# %% [markdown]
# ## The dream line-up

# %%
fantasy, fantasy_tuned = classic.lineup(dream), tuned.lineup(dream)
units_seen = len(results.stored(fits.TOTALS)["units"])
league = len(classic.table)
possible = comb(league, 5)


def pairs_who_met(ids):
    return sum(classic.shared_possessions.loc[two] > 0 for two in combinations(ids, 2))


def describe(ids):
    found = {model.title(): results.rapm(model).lineup(ids) for model in ("classic", "tuned")}
    return {
        **{model: prose.plus_minus(f.net, f.high - f.net, sign=True) for model, f in found.items()},
        "Possessions as a five": prose.num(found["Tuned"].possessions_together),
        "Pairs who ever shared the floor": f"{pairs_who_met(ids)} of 10",
        "Possessions of the rarest pair": prose.num(found["Tuned"].least_shared_possessions),
    }


# %% language="prose"
# The arithmetic works for any five names, which is its danger. {% if results.is_reference %}The post warns against it with
# {{ names[dream] | names }}.{% else %}Take the top five by classic RAPM: {{ names[dream] | names }}.{% endif %}

# %%
charts.table(
    pd.DataFrame({"Our five": describe(five), "Dream five": describe(dream)}),
    title="The dream five "
    + (
        f"played {prose.plural(fantasy.possessions_together, 'possession')} together"
        if fantasy.possessions_together
        else "never played together, yet get an interval all the same"
    ),
)

# %% language="prose"
# {% if dream | sort == five | sort %}In these data the dream five are the very five that we began with.{% else %}The tuned interval for the dream five is
# {{ (fantasy_tuned.sd / unit_tuned.sd) | num(1) }} times as wide as the one for ours.{% endif %} But an interval covers only the doubt *within* the model, and the
# model says that effects add. It knows nothing of there being one ball, or of whether these five could run a play together. Each rating was earned in a
# particular role, and for players who never shared the floor no possession tests whether the roles fit.
#
# Being unseen is not in itself the trouble, since {{ "nearly every line-up is" if units_seen < possible / 20 else "the model is built to fill such gaps" }}. These {{ league }} players could form
# {{ possible | sig }} fives, and {{ units_seen | num }} appeared. What matters is how far a five lies from anything that was tried. Swapping one
# team-mate for another is a short step, and gathering five strangers is a leap. The [line-up builder](lineup-builder.html?season={{ season | urlencode }}) therefore prints shared possessions
# beside every interval.

# %% language="prose" magic_args="if results.simulated"
# ## Against the truth

# %%
# %%if results.simulated
marked = [
    impact.against_truth(
        results,
        ids,
        pd.concat(results.lineup(ids, model) for model in ("classic", "tuned"))[["low", "high"]],
    )
    for ids in (five, dream)
]

# %% language="prose" magic_args="if results.simulated"
# In this simulated league our five’s true rating is {{ marked[0] }}. The dream five’s is {{ marked[1] }}.
# The simulation makes effects add exactly, so it tests the arithmetic and cannot test that assumption.

# %% language="prose" tags=["summary"]
# - A line-up’s rating is the sum of ten numbers, and its variance is the sum of their 10 × 10 covariance block. Tuned, this five rates
#   {{ unit_tuned.net | interval(unit_tuned.low, unit_tuned.high, sign=True) }}.
# - Team-mates’ errors tend to cancel. Ignoring that makes the classic interval here {{ inflation | abs | pct }} too {{ "wide" if inflation > 0 else "narrow" }}.
# - A night’s result adds luck, about ±{{ (1.96 * luck ** 0.5) | num }} points by this model, which more data would not remove.
# - No interval here covers the risk that effects do not add. Check how much the five really played together.

# %% [markdown]
# ## Exercises

# %%
each = round(classic.table.net_sd[five].pow(2).mean(), 1)

# %% language="prose" tags=["exercise"]
# **On paper.** Our five’s classic net ratings have variances of about {{ each | num(1) }} each. Suppose that every pair has correlation
# $\rho$. Find the standard deviation of their sum at $\rho = 0$. Which $\rho$ gives their real variance of {{ variance | num(1) }}? How negative
# can $\rho$ be?

# %% tags=["solution"]
apart = np.sqrt(5 * each)
rho = (variance / each - 5) / 20

# %% language="prose" tags=["solution"]
# There are 5 variances $v$ and 20 covariances, so the sum has variance $v\,(5 + 20\rho)$. At $\rho = 0$ the standard deviation is {{ apart | num(1) }}, and
# the real {{ unit.sd | num(1) }} takes only $\rho = {{ rho | num(2) | tex }}$: small correlations matter because there are so many of them. A variance cannot be
# negative, so $\rho \ge -1/4$. At that limit we would know the five’s total exactly, while still unsure of each player.

# %% [markdown] tags=["exercise"]
# **One substitution.** Replace the lowest-rated of the five, by the tuned model, with the outsider who played most beside the other four. What is
# the chance that the line-up improves? Why do you not need the two line-up intervals?

# %% tags=["solution"]
off = tuned.table.net[five].idxmin()
stay = [p for p in five if p != off]
shared = tuned.shared_possessions[stay]
beside = shared.sum(axis=1).drop(five)
on = beside.idxmax()
swap = tuned.compare(on, off)

# %% language="prose" tags=["solution"]
# The four who stay cancel exactly, errors and all, which leaves a comparison of two players. {{ names[on] }} for {{ names[off] }} changes the rating by
# {{ swap.difference | interval(swap.low, swap.high, sign=True) }}, and the chance of an improvement is {{ swap.chance_better | chance }}.

# %% [markdown] tags=["exercise"]
# **Open-ended.** Design a test of whether effects add. How many possessions must a five play together before you could detect “chemistry” worth
# 3 points per 100? Has ours, or any five, played that many?

# %% tags=["solution"]
chemistry = 3
noise = 2 * tuned.possession_variance
needed = noise * (1.96 / chemistry) ** 2
totals = results.stored(fits.TOTALS)
units = totals["units"]
busiest = units.possessions.max()

# %% language="prose" tags=["solution"]
# One design compares a five’s {term}`held-out` margin with what the ratings predict for it. Even if the ratings were exact, luck gives that gap a standard
# deviation of $\sqrt{2v / n}$, and 3 points is 1.96 of those only at about {{ needed | sig }} possessions, when the test would still miss it half the time. Ours played {{ unit.possessions_together | num }}, {% if busiest - unit.possessions_together < 1 %}as many as any five in {{ season }}{% else %}and no five in {{ season }}
# played more than {{ busiest | num }}{% endif %}{{ ", so chemistry of that size would be lost in any one line-up’s luck" if busiest < needed else ", so only the most-used line-ups could be tested one at a time" }}. A stronger design pools many
# line-ups of one kind, such as those with two centres, and tests their average gap.
