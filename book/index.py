# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Basketball with Error Bars

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import pandas as pd

import hoopbook
from hoopbook.report import (
    MODEL_NAMES,
    Observed,
    Subjects,
    available,
    charts,
    enough,
    fits,
    on_court_calibration,
    prose,
    scoreboard,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
subjects = Subjects(results, player, team)
a_player = {"NBA": "an NBA player", "WNBA": "a WNBA player"}.get(results.league.name, "a player")
has_counts, has_rapm = results.has(fits.counts("pts", "tuned")), results.has(fits.rapm("tuned"))

if has_counts:
    points, scorer_id = results.counts("pts"), subjects.scorers[0]
    scorer = results.roster("counts").at[scorer_id, "player"]
    night_low, night_high = points.interval(scorer_id)
named_after_file = has_counts and results.about("counts").get("named_after_file")
if has_rapm:
    ratings = results.ratings()
    # The tuned model ranks nobody who has hardly played.
    ranked = ratings.dropna(subset="rank")
    best = None if ranked.empty else ranked.iloc[0]

# %% language="prose" tags=["answer"]
# How consistent is {{ a_player }}, and how sure can we be of {{ their }} impact?
#
# {% if has_counts %}Going by {{ results.label("counts") }}, expect {{ night_low }} to {{ night_high }} points from {{ scorer }} four nights in five.{% endif %}
# {% if has_rapm and best is not none %}{{ best.player }} tops our {{ results.label("rapm") }} ratings, and the chance that {{ they }} really was the best is {{ best.chance_best | chance }}.{% endif %}

# %% language="prose" magic_args="if named_after_file" tags=["note"]
# The game log names no player, so the book calls {{ them }} after the file: “{{ scorer }}”. Rename the file, or add a `player` column, to change that.

# %% language="prose"
# - **Fans:** look up [any player](player.md), settle a [head to head](head-to-head.md), [build a line-up](lineup-builder.md), [try a trade](teams.md), forecast [tonight’s game](game.md) or sort the [league tables](league-tables.md){% if len(results.seasons) > 1 %}, in any of {{ len(results.seasons) }} seasons up to {{ results.seasons | list | last }}{% endif %}.
# - **Analysts:** see how the models do [on unseen games](trust.md) and [beside the public ratings](public-ratings.md), then [run the book on your own season](about.md#run-it-yourself).
# - **Students:** start at [scoring nights](scoring-nights.md) or [the RAPM derivation](rapm.md). Each chapter has solved exercises, and [instructors have a course plan](teaching.md).

# %% [markdown]
# ## An average is not a forecast

# %%
has_nights = available(results, fits.counts("pts", "tuned"), fits.counts("pts", "poisson"))

# %%
# %%if has_nights
nights = Observed(results.stored(fits.OBSERVED)).histogram("pts").loc[scorer_id]
models = ["poisson", "tuned"]
predicted = pd.concat(
    {model: results.counts("pts", model).pmf.loc[scorer_id] for model in models}, names=["model"]
).rename("probability")
big_night = subjects.big_night
odds = {m: results.counts("pts", m).chance_of_at_least(scorer_id, big_night) for m in models}
charts.figure(
    charts.distribution(
        predicted.reset_index(), nights, x_title="Points in a game", by="model", bin_width=3
    )
    + charts.rule(x=big_night, text=f"{big_night} points"),
    title=f"{prose.possessive(scorer)} chance of {big_night} or more is {prose.chance(odds['tuned'])} a night",
    alt=f"Bars of {prose.possessive(scorer)} real games under two predicted curves, Poisson and tuned.",
    note=f"{results.label('counts')}. Bars are {their} {prose.plural(nights.sum(), 'game')}, in steps of three points; lines are predictions.",
)

# %% language="prose" magic_args="if has_nights"
# {{ scorer }} averaged {{ ((nights * nights.index).sum() / nights.sum()) | num(1) }} points.
# A {term}`Poisson` model, which knows only how much {{ they }} scores, puts {{ their }} chance of {{ big_night }} or more at {{ odds.poisson | odds }}.
# Our {term}`tuned` model also learns how much {{ they }} varies, and says {{ odds.tuned | odds }}.
# [The chapter on scoring nights](scoring-nights.md) shows where the gap comes from.

# %%
can_compare = has_counts and points.pooled and len(subjects.ranked) > 2

# %% language="prose" magic_args="if can_compare"
# ## Steady or streaky?

# %%
# %%if can_compare
stars = results.consistency("pts").loc[subjects.ranked].sort_values("inconsistency")
steadiest, wildest = stars.iloc[0], stars.iloc[-1]
in_order = points.chance_steadier(stars.index[0], stars.index[-1])
unusual = stars.loc[(stars["low"] > 1) | (stars["high"] < 1), "player"]
if len(unusual) == 1:
    side = "steadier" if stars.at[unusual.index[0], "high"] < 1 else "streakier"
    finding = f"only {unusual.iloc[0]} is clearly {side}"
else:
    finding = (
        f"{len(unusual) or 'none'} {'are' if len(unusual) else 'is'} clearly steadier or streakier"
    )
charts.figure(
    charts.intervals(
        stars,
        "player",
        "inconsistency",
        "low",
        "high",
        x_title="Night-to-night swing (1 = typical)",
        model="tuned",
        reference=1,
    ),
    title=f"Of these {len(stars)} scorers, {finding} than is typical",
    alt=f"Intervals of inconsistency, from {steadiest.player}, the steadiest, to {wildest.player}.",
    note=f"{results.label('counts')}. Dots are estimates, and lines are 95% intervals.",
)

# %% language="prose" magic_args="if can_compare"
# Big scorers swing by more points simply because they score more, so we measure each against players with the same average.
# Here {{ steadiest.player }} looks the steadiest and {{ wildest.player }} the streakiest.
# {% if in_order == in_order %}The chance that the first really is steadier than the second is {{ in_order | chance }}.{% else %}These games cannot put them in order.{% endif %}
# The [rankings](consistency-rankings.md) cover the whole league.

# %% [markdown]
# ## Who is the best player?

# %%
has_ratings = available(results, fits.rapm("tuned")) and enough(
    len(ranked), "Nobody has played enough possessions to be ranked."
)

# %%
# %%if has_ratings
top = ranked.head(10)
charts.figure(
    charts.intervals(
        top,
        "player",
        "net",
        "net_low",
        "net_high",
        x_title="Net points per 100 possessions",
        model="tuned",
    ),
    title=f"The chance that the best player is among these {len(top)} is {prose.chance(top['chance_best'].sum())}",
    alt=f"The {len(top)} highest ratings with their intervals, led by {best.player}.",
    note=f"{results.label('rapm')}, tuned RAPM. Dots are estimates, and lines are 95% intervals.",
)

# %% language="prose" magic_args="if has_ratings"
# {term}`RAPM` asks how the score moves when a player is on the floor, allowing for the other nine.
# It rates {{ best.player }} at {{ best.net | interval(best.net_low, best.net_high, sign=True) }} points per 100 possessions, and {{ their }} {term}`true rank <rank interval>` could be anywhere from {{ best.rank_low | ordinal }} to {{ best.rank_high | ordinal }}.
# Two case studies look closely at [{{ ratings.player[subjects.leader] }}](leader.md) and [{{ ratings.player[subjects.mid_table] }}](mid-table.md).

# %% language="prose" magic_args="if has_rapm"
# ## One night says little

# %%
# %%if has_rapm
five = results.rapm().lineup(subjects.five)
spans = pd.DataFrame(
    {
        "what": ["In the long run", "In one game"],
        "net": five["net"],
        "low": [five["low"], five["night_low"]],
        "high": [five["high"], five["night_high"]],
    }
)
charts.figure(
    charts.intervals(
        spans,
        "what",
        "net",
        "low",
        "high",
        x_title="Margin per 100 possessions",
        model="tuned",
        reference=0,
    ),
    title=f"One game’s margin is about {prose.num(five['night_sd'] / five['sd'])} times as uncertain as a line-up’s rating",
    alt="A short interval for the line-up's expected margin above a long one for a single game.",
    note=f"{results.label('rapm')}. 95% intervals; a game is taken as 100 possessions at each end.",
)

# %% language="prose" magic_args="if has_rapm"
# Put {{ ratings.player[subjects.five] | names }} on the floor, and we expect a margin of {{ five.net | interval(five.low, five.high, sign=True) }} points per 100 possessions against an average five.
# A single night of 100 possessions could end anywhere from {{ five.night_low | span(five.night_high, sign=True) }}.
# [The line-up chapter](lineup.md) shows how five error bars combine, and [another](games.md) goes on to teams, trades and games.

# %%
is_tested = results.has(fits.count_holdout("tuned")) or results.has(fits.RAPM_HOLDOUT)

# %% language="prose" magic_args="if is_tested"
# ## Do the error bars hold?

# %%
# %%if is_tested
checks = {}
if results.has(fits.count_holdout("tuned")):
    tests = [fits.count_holdout(model) for model in MODEL_NAMES]
    scores = scoreboard([results.stored(fit) for fit in tests if results.has(fit)])
    scores = scores.set_index("model").filter(list(MODEL_NAMES), axis="index")
    checks[f"A night’s points, {results.label('counts')}"] = (
        scores["coverage"],
        scores["games"],
        0.8,
    )
if results.has(fits.RAPM_HOLDOUT):
    on_court = on_court_calibration([results.stored(fits.RAPM_HOLDOUT)])
    on_court = on_court.query("group == 'all' and level == 0.95 and model in ('classic', 'tuned')")
    on_court = on_court.set_index("model")
    heading = f"A player’s plus-minus, {results.label('rapm')}"
    checks[heading] = (on_court["coverage"], on_court["players"], 0.95)


def coverage_panel(share, count, promised):
    margin = 2 * (share * (1 - share) / count) ** 0.5
    rows = pd.DataFrame(
        {"share": share, "low": share - margin, "high": (share + margin).clip(upper=1)}
    )
    return charts.intervals(
        rows.rename(MODEL_NAMES).reset_index(names="model"),
        "model",
        "share",
        "low",
        "high",
        by="model",
        x_title=f"Share inside the {promised:.0%} interval",
        x_format=".0%",
        reference=promised,
    )


kept = [
    f"our {promised:.0%} intervals held {prose.pct(share['tuned'])} of the time"
    for share, _, promised in checks.values()
]
charts.figure(
    {heading: coverage_panel(*check) for heading, check in checks.items()},
    title=f"On unseen games, {', and '.join(kept)}",
    alt="For each model, the share of later results inside its intervals, beside the share promised.",
    note="Tuned is our model, and classic the one that we started from. The dashed line is the promise; bars are two standard errors.",
)

# %% language="prose" magic_args="if is_tested"
# An interval is a promise, and it can be checked: we fit each model on the first half of the season and score it on the second.
# [The full tests](trust.md) give every result, good or bad, and two chapters build our [count model](better-counts.md) and our [RAPM](better-rapm.md) step by step.

# %% language="prose"
# ## Where this comes from
#
# The book grew from two public posts: one on scoring nights {cite:p}`binomialbasketball`, and one on error bars for RAPM {cite:p}`jacobs2019`.
# We rebuild both, call their models {term}`classic`, and set our own beside them.
# {% if results.is_reference %}This is the reference edition, so it uses the posts’ seasons{{ "" if player or team else " and players" }}, and [compares their figures with ours](published.md).{% endif %}
