# ---
# jupyter:
#   title: A mid-table player
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd

import hoopbook
from hoopbook.report import (
    Subjects,
    charts,
    fits,
    impact,
    prose,
    published,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.rapm("classic"), fits.rapm("tuned"))

# %%
season, names = results.label("rapm"), impact.player_names(results)
classic, tuned = results.rapm("classic"), results.rapm("tuned")
subject = Subjects(results, player, team).mid_table
name, rated, rated_tuned = names[subject], classic.table.loc[subject], tuned.table.loc[subject]
post = published("rapm")["mid_table"]
is_the_posts = results.is_reference and subject == results.find(post["player"], "rapm")

# %% language="prose"
# # How much do we know about {{ name }}?

# %%
league, lam, s2 = len(classic.table), classic.penalties["offense"], classic.s2
# The tuned model ranks nobody who has hardly played.
ranked = tuned.table.index[tuned.table["rank"].notna()]
has_rank = subject in ranked
reach = (rated_tuned.rank_high - rated_tuned.rank_low + 1) / len(ranked) if has_rank else 1
verdict = (
    "Very little"
    if reach > 0.6
    else f"Less than {their} rank suggests"
    if reach > 0.1
    else "A fair amount"
)

# %% language="prose" tags=["answer"]
# {{ verdict }}. After {{ rated.possessions | plural("possession") }} at each end in {{ season }}, our {term}`tuned` model
# puts {{ their }} effect on {{ their }} team’s margin at **{{ rated_tuned.net | interval(rated_tuned.net_low, rated_tuned.net_high, sign=True) }}** points per 100 possessions. {% if has_rank %}{{ they | title }} ranks
# {{ rated_tuned["rank"] | ordinal }} of {{ ranked | length }}, but could truly be anywhere from
# **{{ rated_tuned.rank_low | ordinal }} to {{ rated_tuned.rank_high | ordinal }}**.{% else %}That is too little for a rank.{% endif %}

# %%
drawn = {model: results.rapm(model).draws(4000) for model in ("classic", "tuned")}
fifths = ["Top fifth", "Upper-middle fifth", "Middle fifth", "Lower-middle fifth", "Bottom fifth"]
landing = pd.DataFrame(
    {
        model: np.bincount(5 * draws.gt(draws[subject], axis=0).sum(axis=1) // league, minlength=5)
        / len(draws)
        for model, draws in drawn.items()
    },
    pd.Index(fifths, name="label"),
)
charts.figure(
    impact.chance_bars(
        landing.reset_index().melt("label", var_name="model", value_name="chance"),
        f"Chance that {they} truly belongs there",
    ),
    title=f"{their.title()} likeliest place is the league’s {landing.tuned.idxmax().lower()}, "
    f"at {prose.chance(landing.tuned.max())} by the tuned model",
    alt=f"The chance that {name} belongs in each fifth of the league, under both models.",
    note=f"{name}, {season}. Fifths of all {league} players, including any who played too little for a "
    "rank. Knowing nothing at all would put 20% on each.",
)

# %% [markdown] tags=["objectives"]
# - measure what the data taught, by comparing a {term}`posterior` with its {term}`prior`;
# - explain a wide interval by noise and by shared minutes;
# - work out how many possessions a narrower one would take.

# %% language="prose"
# ## The crowded middle
#
# Arguments about {term}`RAPM` are mostly about stars, but most decisions are about ordinary players.
# {% if is_the_posts %}{cite:t}`jacobs2019` took {{ name }} as the example of one.{% else %}{cite:t}`jacobs2019` followed
# the study of the leader with one from the middle of the table, and we put the same questions about {{ name }}.{% endif %}
# Start as the post does, by laying the {term}`classic` interval across the league.

# %%
impact.interval_across_league(results, subject)
neighbours = int((classic.table.net - rated.net).abs().le(0.5).sum()) - 1

# %% language="prose"
# Where the curve is flat, a small error moves a player many places. {{ they | title }} has {{ neighbours | plural("player") }} within half a point of {{ them }}, and {{ their }} own
# rating is uncertain by ±{{ (1.96 * rated.net_sd) | num(1) }}. As [the last chapter](leader.md#who-is-inside-the-interval)
# showed, a count is no {term}`rank interval`, so the table takes that from joint {term}`draws <draw>`.

# %%
impact.player_table(results, subject)
below_zero = (tuned.table.net < 0).mean()

# %% language="prose" magic_args="if is_the_posts" tags=["note"]
# The post ranked {{ them }} {{ post["rank"] | ordinal }}, with an interval of {{ post["low"] | signed(2) }} to {{ post["high"] | signed(2) }}
# that held {{ post["others_inside"] }} others. That interval is centred on {{ ((post["low"] + post["high"]) / 2) | signed }}, whereas our
# {{ post["rank"] | ordinal }} player rates {{ classic.table.net.iloc[post["rank"] - 1] | signed }}, and we
# [cannot reconcile the two](published.md).

# %% language="prose"
# We recommend [the tuned column](better-rapm.md). [Its zero](better-rapm.md#what-zero-means) is close to the average
# player on the floor{% if below_zero > 0.55 %}, and since good players play most, {{ below_zero | pct }} of the league rates below it{% endif %}.
# The rest of this chapter uses the classic model, which is simple enough to show *why* an interval is so wide.
#
# ## What did the games teach us?
#
# Before {{ they }} played at all, the model already had an interval for {{ them }}. Its prior gives offence and defence
# a variance of $\tau^2 = \sigma^2 / \lambda$ each, so their sum has twice that. Whatever the games taught us is the
# difference between that and the posterior.

# %% tags=["show"]
prior_sd = np.sqrt(2 * s2 / lam)
posterior_sd = rated.net_sd
learnt = 1 - posterior_sd**2 / prior_sd**2

# %% language="prose"
# {{ their | title }} interval went from ±{{ (1.96 * prior_sd) | num(1) }} to ±{{ (1.96 * posterior_sd) | num(1) }}. All of those possessions removed
# **{{ learnt | pct }}** of the variance that we started with{% if learnt < 0.5 %}, so {{ their }} error bar is not much shorter than a stranger’s{% endif %}.

# %%
everyone = classic.table.assign(player=names, learnt=1 - classic.table.net_sd**2 / prior_sd**2)
axes = {
    "x_title": "Possessions at each end",
    "y_title": "Share of prior variance removed",
    "y_format": "~%",
}
played = np.linspace(0, everyone.possessions.max(), 40)
ceiling = pd.DataFrame({"played": played, "share": played / (played + lam)})
charts.figure(
    charts.lines(ceiling, "played", "share", **axes)
    + charts.scatter(
        everyone,
        *("possessions", "learnt"),
        label="player",
        highlight=[name],
        model="classic",
        **axes,
    ),
    title=f"Nobody’s games remove more than {prose.pct(everyone.learnt.max())} of the prior variance",
    alt="The share of prior variance that the data remove, against possessions, for every player, under a curve that none exceeds.",
    note=f"{season}, classic RAPM. Each dot is a player. The line is the most that so many possessions could remove.",
)

# %% language="prose"
# ## Why not more?
#
# There are two reasons, and the first is noise. Imagine that we knew the true rating of every other player, so
# that {{ their }} $n$ possessions at each end spoke of {{ them }} alone. This is the textbook case of a normal mean with a normal
# prior, in which the prior counts as $\lambda$ more possessions:
#
# $$
# \operatorname{Var}(o + d) = \frac{2\sigma^2}{n + \lambda}.
# $$

# %% tags=["show"]
n = round(rated.possessions)
ideal_sd = np.sqrt(2 * s2 / (n + lam))
learnt_at_best = n / (n + lam)

# %% language="prose"
# Even then {{ their }} interval would be ±{{ (1.96 * ideal_sd) | num(1) }}, and we would have removed {{ learnt_at_best | pct }} of the variance: that is the line in the chart.
# One possession has a standard deviation of {{ (s2 ** 0.5 / 100) | num(1) }} points, and players differ by
# about {{ (prior_sd / 100) | num(2) }} points a possession.
#
# The second reason is company. We do not know the other ratings, so whatever happened while {{ they }} played might be the work
# of nine other people. {% if learnt_at_best - learnt > 0.01 %}Sharing the floor is what takes us from {{ learnt_at_best | pct }} down to {{ learnt | pct }}.{% else %}So far
# that has cost us almost nothing.{% endif %}
# {% if learnt_at_best - learnt > 1 - learnt_at_best %}For {{ them }}, company is the larger obstacle.{% else %}For {{ them }}, noise is the larger obstacle.{% endif %}
#
# ## How many possessions would it take?
#
# An interval’s width does not depend on who scored, only on who played with whom and on the noise. So we can price
# data that we do not have. Replay all of these games $k$ times, with the same line-ups, and $X^\top W X$ becomes $k$ times as large:
#
# $$
# \begin{aligned}
# \Sigma_k &= \sigma^2 (k X^\top W X + \lambda D)^{-1} \\
# &= \frac{\sigma^2}{k} \left(X^\top W X + \frac{\lambda}{k} D\right)^{-1}.
# \end{aligned}
# $$
#
# That is today’s covariance at a smaller penalty, divided by $k$, and the library can refit at any penalty.


# %% tags=["show"]
def half_width_after(k):
    refit = classic.ridge_path.at(lam / k)
    sd = refit.net_sd[subject] / k**0.5
    return 1.96 * sd


# %%
assert np.isclose(half_width_after(1), 1.96 * posterior_sd)
replays = np.geomspace(1, 1000, 19)
widths = np.array([half_width_after(k) for k in replays])


def replays_for(target):
    """Interpolated on the curve; NaN where it never gets that low."""
    return np.exp(np.interp(-np.log(target), -np.log(widths), np.log(replays), right=np.nan))


to_halve = replays_for(widths[0] / 2)
halves = bool(np.isfinite(to_halve))
curves = pd.concat(
    pd.DataFrame({"k": replays, "width": width, "case": case})
    for case, width in {
        "As played": widths,
        "If all others were known": 1.96 * np.sqrt(2 * s2 / (replays * n + lam)),
    }.items()
)
charts.figure(
    charts.lines(
        curves,
        *("k", "width"),
        by="case",
        x_title="Times the games are played",
        y_title=f"{their.title()} 95% interval, ± points",
        log_x=True,
        y_domain=(0, 1.05 * widths[0]),
    )
    + charts.rule(y=widths[0] / 2, text="Half as wide"),
    title=f"Halving {their} interval would take {prose.sig(to_halve)} times the data"
    if halves
    else f"Even {prose.num(replays[-1])} times these games would not halve {their} interval",
    alt=f"The half-width of {their} interval as the same games are replayed, on a logarithmic axis.",
    note=f"{name}, {season}, classic RAPM. Points per 100 possessions.",
)

# %%
targets = [target for target in (3, 2, 1) if target < widths[0]] or [widths[0] / 2]
price = pd.DataFrame(
    {
        "Interval": f"±{prose.num(target, 1)}",
        "Replays": replays_for(target),
        f"{their.title()} possessions": n * replays_for(target),
    }
    for target in targets
)
if price.Replays.notna().any():
    charts.table(
        price.dropna(),
        {"Replays": prose.sig, f"{their.title()} possessions": prose.sig},
        title="The price of a narrower interval",
    )

# %% language="prose"
# The usual rule says that four times the data halves an error bar. {% if not halves %}Here even {{ replays[-1] | num }} times would not, because {{ they }}
# played too little, or too seldom apart from the same company.{% elif to_halve > 4.5 %}Here it takes {{ to_halve | sig }} times, or about
# {{ (n * to_halve) | sig }} possessions. Part of today’s precision comes from the prior, which replays do not multiply,
# and they never part {{ them }} from {{ their }} usual team-mates.{% else %}That is
# about right here: it would take some {{ (n * to_halve) | sig }} possessions.{% endif %}
#
# Pooling real seasons beats replaying one, since trades and injuries shuffle the company and move us towards the lower
# curve. The catch is that the player changes while we measure {{ them }}.
# The other way forward is [a better prior](better-rapm.md){% if rated_tuned.net_sd < 0.9 * posterior_sd %}: with its help, the tuned model’s interval for {{ them }} is
# ±{{ (1.96 * rated_tuned.net_sd) | num(1) }}{% endif %}.

# %% language="prose" magic_args="if results.simulated"
# ## Against the truth

# %%
# %%if results.simulated
marked = impact.player_against_truth(results, subject)
alike = (classic.table.net - rated.net).abs().nsmallest(min(20, league)).index
true_nets = results.truth("rapm").net[alike]

# %% language="prose" magic_args="if results.simulated"
# This league is simulated, so we can look up the answer. {{ marked }}
# The {{ alike | length }} classic
# estimates nearest {{ their }} run from {{ classic.table.net[alike].min() | signed }} to {{ classic.table.net[alike].max() | signed }}. The true
# ratings behind them run from {{ true_nets.min() | signed }} to {{ true_nets.max() | signed }}.

# %% language="prose" tags=["summary"]
# - {% if has_rank %}By the tuned model {{ name }} ranks between {{ rated_tuned.rank_low | ordinal }} and {{ rated_tuned.rank_high | ordinal }} of {{ ranked | length }}. {% endif %}Quote
#   the range along with the rank.
# - {{ their | title }} possessions removed {{ learnt | pct }} of the classic prior’s variance. Noise alone caps that share at $n / (n + \lambda)$, and
#   shared minutes lower it.
# - {% if halves %}Halving {{ their }} classic interval would take about {{ (n * to_halve) | sig }} possessions in the same company.{% else %}Even
#   {{ replays[-1] | num }} replays of these games would not halve {{ their }} classic interval.{% endif %}

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **On paper.** Suppose that all other ratings are known and $\lambda = {{ lam | num | tex }}$. How many more possessions than {{ their }} {{ n | num }}
# would {{ name }} need to remove half of the variance that remains? How many to halve {{ their }} interval?

# %% tags=["solution"]
half_variance = n + lam
half_interval = 3 * (n + lam)

# %% language="prose" tags=["solution"]
# The variance is proportional to $1 / (n + \lambda)$, so halving it takes $n + \lambda$ more possessions, or {{ half_variance | num }}.
# Halving the interval leaves a quarter of the variance, which takes three times as many, or {{ half_interval | num }}. The busiest
# player in {{ season }} had {{ classic.table.possessions.max() | num }}.

# %% language="prose" tags=["exercise"]
# **Whom can we tell {{ them }} from?** By the tuned model, count the players who are at least 95% likely to be better than
# {{ name }}, and those at least 95% likely to be worse.

# %% tags=["solution"]
others = drawn["tuned"].copy()
own = others.pop(subject)
ahead = others.gt(own, axis=0).mean()
better = (ahead >= 0.95).sum()
worse = (ahead <= 0.05).sum()

# %% language="prose" tags=["solution"]
# Clearly better: {{ better }}. Clearly worse: {{ worse }}. Against the remaining {{ league - 1 - better - worse }}, the order is still open.

# %% language="prose" tags=["exercise"]
# **Open-ended.** A team must choose between {{ name }} and another regular rated about a point higher by the tuned model. If the gap’s interval includes zero, should they ignore it? What else would you want to know?

# %% tags=["solution"]
nets = impact.regulars(tuned.table).net
nets = nets[nets.index != subject]
miss = nets - (rated_tuned.net + 1)
other = miss.abs().idxmin()
choice = tuned.compare(other, subject)

# %% language="prose" tags=["solution"]
# The nearest match is {{ names[other] }}. The gap is {{ choice.difference | interval(choice.low, choice.high, sign=True) }}, and the chance
# that {{ they }} is better than {{ name }} is {{ choice.chance_better | chance }}. A decision needs no certainty: with all else equal, the higher
# posterior mean is the better bet. But an uncertain edge should give way to good evidence on what the model
# does not see, such as health, role and price.
