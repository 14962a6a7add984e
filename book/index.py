# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import pandas as pd

import hoopbook
from hoopbook import charts, prose
from hoopbook.counts.observed import Observed
from hoopbook.counts.scoring import scoreboard
from hoopbook.rapm.scoreboard import on_court_calibration
from hoopbook.subjects import Subjects

results = hoopbook.open_results(results_folder)
subjects = Subjects(results, player, team)
has_counts, has_rapm = results.has("counts/pts-tuned"), results.has("rapm/tuned")

if has_counts:
    points, scorer_id = results.counts("pts"), subjects.scorers[0]
    scorer = results.roster("counts").at[scorer_id, "player"]
    night_low, night_high = points.interval(scorer_id)
if has_rapm:
    ratings = results.ratings()
    best = ratings.iloc[0]

# %% [markdown]
# # Basketball with Error Bars

# %% [markdown] tags=["answer"]
# How consistent is a player, and how sure can we be of his impact?
# {% if has_counts %}On four nights in five, we expect {{ night_low }} to {{ night_high }} points from the {{ scorer }} of {{ results.label("counts") }}.{% endif %}
# {% if has_rapm %}The chance that our top-rated player of {{ results.label("rapm") }} really was the best is {{ best.chance_best | chance }}.{% endif %}

# %% [markdown]
# - **Fans:** look up [any player](player.md), settle a [head to head](head-to-head.md), [build a line-up](lineup-builder.md) or sort the [league tables](league-tables.md).
# - **Analysts:** see [how the models do on unseen games](trust.md), then [run the book on your own season](about.md#run-it-yourself).
# - **Students:** start at [scoring nights](scoring-nights.md) or [the RAPM derivation](rapm.md). Each chapter has solved exercises, and [instructors have a course plan](teaching.md).

# %% [markdown] needs=["counts/pts-tuned", "counts/pts-poisson"]
# ## An average is not a forecast

# %%
nights = Observed(results.stored("counts/observed")).histogram("pts").loc[scorer_id]
models = ["poisson", "tuned"]
predicted = pd.concat(
    {model: results.counts("pts", model).pmf.loc[scorer_id] for model in models}, names=["model"]
).rename("probability")
# A round number that is rare for him, but within reach.
big_night = 5 * (points.interval(scorer_id, 0.97)[1] // 5 + 1)
odds = {m: results.counts("pts", m).chance_of_at_least(scorer_id, big_night) for m in models}
charts.figure(
    charts.distribution(
        predicted.reset_index(), nights, x_title="Points in a game", by="model", bin_width=3
    ),
    title=f"{prose.possessive(scorer)} chance of {big_night} or more is {prose.chance(odds['tuned'])} a night",
    alt=f"Bars of {prose.possessive(scorer)} real games under two predicted curves, Poisson and tuned.",
    note=f"{results.label('counts')}. Bars are his {prose.plural(nights.sum(), 'game')}; lines are predictions.",
)

# %% [markdown]
# {{ scorer }} averaged {{ ((nights * nights.index).sum() / nights.sum()) | num(1) }} points.
# A {term}`Poisson` model, which knows only how much he scores, puts his odds of {{ big_night }} or more at {{ odds.poisson | one_in }}.
# Our {term}`tuned` model also learns how much he varies, and says {{ odds.tuned | one_in }}.
# [Scoring nights](scoring-nights.md) shows where the gap comes from.

# %% [markdown] needs=["counts/pts-tuned"] when="not has_counts or (points.pooled and len(subjects.ranked) > 2)"
# ## Steady or streaky?

# %%
stars = results.consistency("pts").loc[lambda table: table.index.isin(subjects.ranked)]
steadiest, wildest = stars.iloc[0], stars.iloc[-1]
unusual = int(((stars["low"] > 1) | (stars["high"] < 1)).sum())
charts.figure(
    charts.intervals(
        stars,
        "player",
        "inconsistency",
        "low",
        "high",
        x_title="Spread (1 = typical)",
        model="tuned",
        reference=1,
    ),
    title=f"{unusual or 'None'} of these {len(stars)} scorers {'is' if unusual < 2 else 'are'} clearly steadier or streakier than usual",
    alt=f"Intervals of inconsistency, from {steadiest.player}, the steadiest, to {wildest.player}.",
    note=f"{results.label('counts')}. Dots are estimates, and lines are 95% intervals.",
)

# %% [markdown]
# Big scorers swing by more points simply because they score more, so we measure each against players with his average.
# Of these {{ stars | length }}, {{ steadiest.player }} looks the steadiest and {{ wildest.player }} the streakiest.
# The chance that those two are in the right order is {{ points.chance_steadier(stars.index[0], stars.index[-1]) | chance }}.
# The [rankings](consistency-rankings.md) cover the whole league.

# %% [markdown] needs=["rapm/tuned"]
# ## Who is the best player?

# %%
top = ratings.head(10)
contenders = int((ratings["chance_best"].sort_values(ascending=False).cumsum() < 0.9).sum()) + 1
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
    title=f"It takes {prose.plural(contenders, 'name')} to be 90% sure of including the best",
    alt=f"The {len(top)} highest ratings with their intervals, led by {best.player}.",
    note=f"{results.label('rapm')}, tuned RAPM. Dots are estimates, and lines are 95% intervals.",
)

# %% [markdown]
# {term}`RAPM` asks how the score moves when a player is on the floor, allowing for the other nine.
# It rates {{ best.player }} at {{ best.net | interval(best.net_low, best.net_high, sign=True) }} points per 100 possessions, with a 95% {term}`rank interval` of {{ best.rank_low | ordinal }} to {{ best.rank_high | ordinal }}.
# Two case studies ask how sure we can be of [{{ ratings.player[subjects.leader] }}](leader.md) and of [{{ ratings.player[subjects.mid_table] }}](mid-table.md).

# %% [markdown] needs=["rapm/tuned"]
# ## One night says little

# %%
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
    title=f"One game’s margin is {prose.sig(five['night_sd'] / five['sd'])} times as uncertain as the line-up’s rating",
    alt="A short interval for the line-up's expected margin above a long one for a single game.",
    note=f"{results.label('rapm')}. 95% intervals; a game is 100 possessions at each end.",
)

# %% [markdown]
# Put {{ ratings.player[subjects.five] | names }} on the floor, and we expect a margin of {{ five.net | interval(five.low, five.high, sign=True) }} per 100 possessions against five players rated zero.
# A single game could end anywhere from {{ five.night_low | span(five.night_high, sign=True) }}.
# [The line-up chapter](lineup.md) adds up the five error bars properly.

# %% [markdown] when="results.has('counts/holdout-tuned') or results.has('rapm/holdout')"
# ## Do the error bars hold?

# %%
checks = {}
if results.has("counts/holdout-tuned"):
    fits = [f"counts/holdout-{model}" for model in ("poisson", "classic", "tuned")]
    scores = scoreboard([results.stored(fit) for fit in fits if results.has(fit)])
    scores = scores.set_index("model").filter(["poisson", "classic", "tuned"], axis="index")
    checks[f"Points, {results.label('counts')}"] = (scores["coverage"], scores["games"], 0.8)
if results.has("rapm/holdout"):
    on_court = on_court_calibration([results.stored("rapm/holdout")])
    on_court = on_court.query("group == 'all' and level == 0.95 and model in ('classic', 'tuned')")
    on_court = on_court.set_index("model")
    heading = f"On-court ratings, {results.label('rapm')}"
    checks[heading] = (on_court["coverage"], on_court["players"], 0.95)


def coverage_panel(share, count, promised):
    margin = 2 * (share * (1 - share) / count) ** 0.5
    rows = pd.DataFrame(
        {"share": share, "low": share - margin, "high": (share + margin).clip(upper=1)}
    )
    return charts.intervals(
        rows.reset_index(names="model"),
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
    f"{prose.pct(share['tuned'])} where they promise {promised:.0%}"
    for share, _, promised in checks.values()
]
charts.figure(
    {heading: coverage_panel(*check) for heading, check in checks.items()},
    title=f"On unseen games, our intervals hold {', and '.join(kept)}",
    alt="For each model, the share of later results inside its intervals, beside the share promised.",
    note="The dashed line is the promise. Lines reach two binomial standard errors either way.",
)

# %% [markdown]
# An interval is a promise, and it can be checked: we fit each model on the first half of the season and score it on the second.
# [The scoreboard](trust.md) gives every result, good or bad, and two chapters build our [count model](better-counts.md) and our [RAPM](better-rapm.md) step by step.

# %% [markdown]
# ## Where this comes from
#
# The book grew from two public posts: one on scoring nights {cite:p}`binomialbasketball`, and one on error bars for RAPM {cite:p}`jacobs2019`.
# We reproduce both, call their models {term}`classic`, and set our own beside them.
# {% if results.is_reference %}This is the reference edition, so it uses the posts’ seasons and players, and [compares their figures with ours](published.md).{% endif %}
