# ---
# jupyter:
#   title: Scoring nights
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import altair as alt
import numpy as np
import pandas as pd
from scipy.special import gammaln

import hoopbook
from hoopbook.report import (
    MODEL_NAMES,
    Observed,
    Subjects,
    charts,
    enough,
    fits,
    impact,
    largest_of,
    log_likelihood,
    negative_binomial,
    prose,
    published,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
post = published("scoring")
rng = np.random.default_rng(0)
require(results, fits.OBSERVED, *(fits.counts("pts", model) for model in MODEL_NAMES))

subjects = Subjects(results, player, team)
star, big, schedule = subjects.scorers[0], subjects.big_night, results.league.games
level = results.counts("pts", "tuned").summary.at[star, "mean"]

# %% language="prose"
# # How likely is a night of {{ big }} points?

# %%
season = results.label("counts")
names = results.roster("counts")["player"]
posteriors = {model: results.counts("pts", model) for model in MODEL_NAMES}
poisson, classic, tuned = posteriors.values()
observed = Observed(results.stored(fits.OBSERVED))
nights, record = observed.histogram("pts"), observed.summary("pts")

name, played = names[star], record["games"]
games, average, variance, best = record.loc[star, ["games", "mean", "variance", "high"]]
games, best = int(games), int(best)
big_nights = int(nights.loc[star, big:].sum())
chance = {model: fit.chance_of_at_least(star, big) for model, fit in posteriors.items()}


def constants(fit):
    return prose.names([f"{key} = {value:g}" for key, value in fit.priors.items()])


def odds(probability):
    return prose.odds(probability).replace("1 in ", "1\xa0in\xa0")


# %% language="prose" tags=["answer"]
# About **{{ odds(chance.tuned) }}** in any one game, for {{ name }} in {{ season }}. That is by our
# {term}`tuned` model. Two textbook models, given the same games, say {{ odds(chance.poisson) }} and
# {{ odds(chance.classic) }}. {% if games < 10 %}With only {{ games | plural("game") }} to go on, trust none of them
# far.{% else %}The chance turns on how widely {{ their }} scores scatter, which is far harder to get right than
# {{ their }} average.{% endif %}


# %%
def predicted(player_id, models):
    pmfs = pd.DataFrame({model: posteriors[model].pmf.loc[player_id] for model in models})
    return (
        pmfs.rename_axis("value")
        .reset_index()
        .melt("value", var_name="model", value_name="probability")
    )


shown_up_to = max(1.2 * big, record.loc[subjects.scorers, "high"].max() + 4)
charts.figure(
    {
        names[each]: charts.distribution(
            predicted(each, posteriors),
            nights.loc[each],
            by="model",
            x_title="Points in a game",
            # `big` is a multiple of five, so no bar straddles it.
            bin_width=5 if big >= 25 else 1,
            x_domain=(0, shown_up_to),
        )
        + charts.rule(x=big - 0.5, text=f"{big} points")
        for each in subjects.scorers
    },
    title=f"The models put a night of {big} anywhere from {odds(min(chance.values()))} to {odds(max(chance.values()))}",
    alt="Bars of actual scores under three curves: the Poisson, classic and tuned predictions of a night.",
    note=f"{season}. Bars are actual games; curves are each model’s forecast of one more. The chances are {prose.possessive(name)}.",
)

# %% [markdown] tags=["objectives"]
# - turn a model of a player's games into the chance of a big night;
# - read a hierarchical {term}`Poisson` and {term}`negative binomial` model in Stan;
# - test a model by asking it to replay the season;
# - recognise when a {term}`prior`, and not the data, is giving the answer.

# %%
is_the_posts = results.is_reference and name == post["big_night"]["player"]
playoff_high = observed.playoff_highs["pts"].get(star)
# An ordinary playoff best would surprise no model, and so test none.
big_in_playoffs = playoff_high is not None and playoff_high >= min(big, best)

# %% language="prose"
# ## A night that should not happen
#
# A post in the *Binomial Basketball* newsletter {cite:p}`binomialbasketball` fitted the textbook model
# for counts and simulated {{ post.draws | num }} games for each player. {{ post.big_night.player }} never
# passed {{ post.largest_poisson_draw[post.big_night.player] }} in any of them, yet had a real game of
# {{ post.big_night.points }}. When a model cannot produce what has already happened, the
# model needs work. We fit that model and the post's replacement for it, and test both.
#
# {% if is_the_posts %}The post names no season, but {{ season }} fits its figures. In that regular
# season{% else %}In {{ season }}{% endif %} {{ name }} averaged
# {{ average | num(1) }} points in {{ games | plural("game") }}, with a high of {{ best }}{% if big_nights %},
# and reached {{ big }} in {{ big_nights }} of them{% endif %}.
# {% if not big_nights %}Counting would put {{ their }} chance of {{ big }} at zero, which claims too much.
# {% else %}A count of rare nights is a shaky guide to their chance.
# {% endif %}A model lets the ordinary nights say something about the extraordinary ones.

# %% language="prose"
# ## One number a player: the Poisson
#
# Suppose that points arrive one at a time, independently, at a rate that never changes. Then player
# $p$'s score in game $g$ has a Poisson distribution, which {{ their }} mean $\mu_p$ fixes completely:
#
# $$
# \begin{aligned}
# y_{pg} &\sim \operatorname{Poisson}(\mu_p) \\
# \mu_p &\sim \mathcal{N}(\theta, \sigma^2), \quad \mu_p > 0.
# \end{aligned}
# $$
#
# The second line makes this a {term}`hierarchical model`: the players' means come from one league,
# whose centre $\theta$ and spread $\sigma$ are learned along with them. Here is the model block of
# `stan/poisson.stan`, in the Stan language {cite:p}`carpenter2017`.

# %%
charts.stan_program("poisson.stan", "model {", fit=results.stored(fits.counts("pts", "poisson")))

# %% language="prose"
# `y` holds every game's score and `player` says whose it was, so the last line is the whole
# {term}`likelihood`. `pool` is true unless there are too few players to make a league. The priors'
# constants arrive as data{% if poisson.priors %}: here {{ constants(poisson) }}{% endif %}. We reach the same {term}`posterior` by a
# quicker route, which [an appendix](sampler.md) explains.
#
# Stan returns {term}`draws <draw>` of each $\mu_p$. Averaging the Poisson distribution over them
# gives the {term}`posterior predictive`, the chance of every score in a future game, and a big night
# is the sum of its tail.

# %% tags=["show"]
# The chance of 0, 1, 2, ... points.
night = poisson.pmf.loc[star]
tail = night.loc[big:].sum()

# %% language="prose"
# The chance of {{ big }} or more is {{ odds(tail) }}. The model has no room to say otherwise, because a
# Poisson's variance must equal its mean.{% if games > 1 %} {{ name | possessive }} games had a mean of
# {{ average | num(1) }} and a variance of {{ variance | num(1) }}.{% endif %}

# %% language="prose"
# ## The largest draw is not a limit
#
# "Never in {{ post.draws | num }} simulations" sounds like "impossible", but it describes the
# simulation as much as the player. The largest of $n$ nights is at most $y$ only if all of them are,
# which has probability $\Pr(\text{one night} \le y)^n$. So we can work out what a run would show
# without running it.

# %% tags=["show"]
# The chance of a run with no big night.
n = post["draws"]
never = (1 - tail) ** n

# %%
runs = [n // 10, n, n * 10, n * 100]
largest = pd.DataFrame([largest_of(night, run) for run in runs], index=runs)
charts.figure(
    charts.intervals(
        largest.assign(run=[f"{run:,} nights" for run in runs]),
        "run",
        "median",
        "low",
        "high",
        x_title="Highest score in the run",
        model="poisson",
        x_format="d",
    ),
    title="The longer the simulation, the higher its “limit”",
    alt=f"The typical highest score rises from {largest['median'].iloc[0]} to {largest['median'].iloc[-1]} as the run grows a thousandfold.",
    note=f"{name}, {season}, Poisson model. Medians and 95% ranges over runs.",
)
usual = largest.loc[n]
second = None
if is_the_posts:
    second = post["next_to_no_mass_above"]
    own_id = results.find(second["player"], "counts")
    second |= {
        "chance": poisson.chance_of_at_least(own_id, second["points"] + 1),
        "best": record.at[own_id, "high"],
    }

# %% language="prose"
# A run of {{ n | num }} usually tops out between {{ usual.low }} and {{ usual.high }}, depending
# on the random seed, and its chance of containing no {{ big }} is {{ never | chance }}.
# {% if is_the_posts %}The post's {{ post.largest_poisson_draw[name] }} is
# {{ "just such a result" if usual.low <= post.largest_poisson_draw[name] <= usual.high else "outside that range" }}.
# {% endif %}The chance of a big night depends on neither the seed nor the length of the run, so that is
# what we report.{% if second %} For {{ second.player }}, the post found next to no chance above
# {{ second.points }}; the Poisson puts it at {{ odds(second.chance) }}, and {{ their }} real best was
# {{ second.best }}.{% endif %}

# %% [markdown]
# ## Two numbers a player: the negative binomial
#
# Real scoring rates do change. One night brings a weak defender and overtime, the next foul trouble and a
# blowout. Let each game draw its own rate from a gamma distribution around $\mu_p$, and the score
# has a negative binomial distribution {cite:p}`cameron2013`, with
#
# $$
# \operatorname{Var}(y_{pg}) = \mu_p + \frac{\mu_p^2}{\phi_p}.
# $$
#
# The new parameter $\phi_p$ is a *precision*: the larger it is, the steadier the player, and as it
# grows without limit the Poisson returns. Move the slider to see what {term}`dispersion` does to a
# big night while the average stays put.

# %%
ratios = np.arange(1, 10.5, 0.5)
scores = np.arange(int(1.6 * big) + 1)
fixed_mean = poisson.summary.at[star, "mean"]
phis = fixed_mean / np.maximum(ratios - 1, 1e-6)
shapes = pd.DataFrame(negative_binomial(scores, fixed_mean, phis[:, None]), ratios, scores)
tails = 1 - shapes.loc[:, : big - 1].sum(axis=1)
captions = pd.DataFrame(
    {
        "ratio": ratios,
        "text": [
            f"{big} or more: {odds(p)}|s.d. {np.sqrt(fixed_mean * ratio):.1f}, "
            + (f"φ = {prose.sig(phi)}" if ratio > 1 else "the Poisson")
            for ratio, phi, p in zip(ratios, phis, tails, strict=True)
        ],
    }
)
slider = alt.param(
    name="ratio",
    value=3,
    bind=alt.binding_range(min=1, max=ratios[-1], step=0.5, name="Variance ÷ mean "),
)
chosen = alt.datum.ratio == slider
bars = (
    alt.Chart(shapes.stack().round(6).rename_axis(["ratio", "x"]).reset_index(name="p"))
    .transform_filter(chosen)
    .transform_calculate(end="datum.x + 1")
    .mark_rect()
    .encode(
        x=alt.X(
            "x:Q", title="Points in a game", scale=alt.Scale(domain=[0, len(scores)], nice=False)
        ),
        x2="end:Q",
        y=alt.Y(
            "p:Q",
            title="Chance",
            axis=alt.Axis(format="~%"),
            scale=alt.Scale(domain=[0, 1.2 * shapes.max(axis=None)]),
        ),
        y2=alt.datum(0),
        color=alt.condition(
            alt.datum.x >= big, alt.value(charts.ACCENT), alt.value(charts.NEUTRAL)
        ),
    )
)
caption = (
    alt.Chart(captions)
    .transform_filter(chosen)
    .mark_text(align="right", baseline="top", fontSize=13, fontWeight="bold", lineBreak="|")
    .encode(x=alt.value("width"), y=alt.value(2), text="text:N")
)
edge = alt.Chart(pd.DataFrame({"x": [big]})).mark_rule(color=charts.ACCENT, strokeDash=[4, 3])
charts.figure(
    alt.layer(
        bars, edge.encode(x="x:Q", y=alt.value(45), y2=alt.value("height")), caption, height=250
    ).add_params(slider),
    title=f"With the average fixed, dispersion moves the chance of {big} from {odds(tails.iloc[0])} to {odds(tails.iloc[-1])}",
    alt=f"The distribution of a night's score, with a slider that widens it and a readout of the chance of {big} or more.",
    note=f"A negative binomial with a mean of exactly {fixed_mean:.1f}. The fitted models are unsure of the mean, which fattens their tails a little. The dashed line marks {big}.",
)

# %% [markdown]
# So the whole question is where the slider belongs. The post lets each player's games decide,
# starting from the {term}`prior` $\phi_p \sim \operatorname{Gamma}(2, 2)$. We call this model
# {term}`classic`.

# %%
charts.stan_program("classic.stan", "model {", fit=results.stored(fits.counts("pts", "classic")))
phi = classic.summary.at[star, "phi"]
has_posts_prior = not classic.diagnostics.get("edited")

# %% language="prose"
# {% if classic.priors %}Its data were {{ constants(classic) }}.
# {% endif %}{% if not has_posts_prior %}**This is not the post's program**, so where the text speaks of Gamma(2, 2), the
# fitted numbers come from the one above. {% endif %}The fit gives
# {{ name }} a precision near {{ phi | sig }}, and {{ their }} chance of {{ big }} becomes
# {{ odds(chance.classic) }}. {% if chance.classic > chance.poisson %}That is the post's cure: room for big
# nights. But is it the right amount?{% else %}That is no higher than the Poisson's, because a model that
# expects wild scores also doubts {{ their }} average.{% endif %}

# %% language="prose" magic_args="if big_in_playoffs"
# ## A game that the fit never saw

# %%
# %%if big_in_playoffs
playoff_date = observed.playoff_highs.at[star, "date"]
on_date = (
    ""
    if pd.isna(playoff_date)
    else f" on {pd.Timestamp(playoff_date).day} {pd.Timestamp(playoff_date):%B %Y}"
)
unseen = pd.Series(
    {model: fit.chance_of_at_least(star, int(playoff_high)) for model, fit in posteriors.items()}
)
in_a_season = 1 - (1 - unseen) ** schedule

# %% language="prose" magic_args="if big_in_playoffs"
# The fits read the regular season only, so the playoffs are new to them.
# {{ name | possessive }} best there was {{ playoff_high | plural("point") }}{{ on_date }}{% if is_the_posts and playoff_high == post.big_night.points %},
# in the game that won the Finals. It is evidently the night that the post had in mind, since {{ they }} never
# scored as many in the regular season{% endif %}.

# %%
# %%if big_in_playoffs
charts.table(
    pd.DataFrame({"In a given game": unseen, f"At least once in {schedule}": in_a_season})
    .rename(MODEL_NAMES)
    .rename_axis("Model"),
    {"In a given game": odds, f"At least once in {schedule}": prose.chance},
    title=f"The chance of {prose.num(playoff_high)} or more, from the regular season alone",
)

# %% language="prose" magic_args="if big_in_playoffs"
# We picked this game because it was {{ their }} best, so the last column is the fairer one: it asks for
# such a night at any time in a season's worth of games.
# {% if in_a_season.poisson < 0.05 and in_a_season.classic >= 0.05 %}Even so the Poisson is caught out, and the
# negative binomial is not.{% elif in_a_season.min() >= 0.05 %}By that standard it surprises none of the
# models.{% endif %} But a single big night can only ever reward the model with the fattest tail. To
# catch a tail that is too fat, we need the ordinary nights as well.

# %% [markdown]
# ## Ask the model to replay the season
#
# A *posterior predictive check* {cite:p}`gelman2013` has the fitted model replay the season many
# times, and asks whether the actual one would stand out among the replays. We care about scatter, so we
# compare the standard deviation (s.d.) of a player's games.

# %%
FEWEST_GAMES = 5
REPLAYS = 40  # Enough that the seed seldom changes a verdict.
checked = [each for each in subjects.ranked if record.at[each, "games"] >= FEWEST_GAMES]
can_replay = enough(
    checked, f"This check needs a scorer with {FEWEST_GAMES} games, and there is none yet."
)

# %%
# %%if can_replay
poisson_means, means, extras = (
    poisson.draws("mean"),
    classic.draws("mean"),
    classic.draws("inconsistency"),
)
precisions = means**2 / extras


# %% tags=["show"]
# %%if can_replay
# Replay a season from every draw.
def replayed_sd(who):
    mu, phi = means[who], precisions[who]
    size = played[who], REPLAYS, len(mu)
    rate = rng.gamma(phi, mu / phi, size)
    points = rng.poisson(rate)
    return points.std(axis=0, ddof=1)


# %%
# %%if can_replay
def replayed_poisson_sd(who):
    size = played[who], REPLAYS, len(poisson_means)
    return rng.poisson(poisson_means[who], size).std(axis=0, ddof=1)


real_sd, labels = np.sqrt(record["variance"]), impact.surnames(names[checked])
replays = pd.DataFrame(
    [
        (labels[each], model, real_sd[each], *np.quantile(replay(each), [0.5, 0.025, 0.975]))
        for each in checked
        for model, replay in [("poisson", replayed_poisson_sd), ("classic", replayed_sd)]
    ],
    columns=["player", "model", "real", "sd", "low", "high"],
)
too_narrow = (replays["high"] < replays["real"]).groupby(replays["model"]).sum()
too_wide = (replays["low"] > replays["real"]).groupby(replays["model"]).sum()
real = replays.assign(
    model="observed", sd=replays["real"], low=replays["real"], high=replays["real"]
)
rows = pd.concat([replays[::2], real[::2], replays[1::2]])
own_replays = replays.set_index("model").iloc[:2]


def how_many(count):
    return {0: "none", len(checked): "all"}.get(count, count)


if len(checked) > 1:
    finding = (
        f"Of {len(checked)} scorers, the Poisson is too narrow for {how_many(too_narrow['poisson'])} "
        f"and the classic model too wide for {how_many(too_wide['classic'])}"
    )
else:
    finding = (
        f"The Poisson {'is' if too_narrow['poisson'] else 'is not'} too narrow for {them}, "
        f"and the classic model {'is' if too_wide['classic'] else 'is not'} too wide"
    )
charts.figure(
    charts.intervals(
        rows, "player", "sd", "low", "high", by="model", x_title="S.d. of a season’s games (points)"
    ),
    title=finding,
    alt=f"For each scorer, the actual standard deviation of {their} games beside the range that each model's replays give.",
    note=f"{season}. Medians and 95% ranges of {REPLAYS * len(means):,} replayed seasons; the grey dot is the actual one.",
)

# %% language="prose" magic_args="if can_replay"
# {{ names[checked[0]] | possessive }} games had a standard deviation of {{ real_sd[checked[0]] | num(1) }} points. The
# Poisson's replays give {{ own_replays.low.poisson | num(1) }} to {{ own_replays.high.poisson | num(1) }}, and the classic
# model's {{ own_replays.low.classic | num(1) }} to {{ own_replays.high.classic | num(1) }}.
#
# Scattering more than a Poisson is no proof of streakiness. Points come in twos and threes, and that
# alone makes the variance about twice the mean, even for a player whose rate never changes
# (the first exercise shows why).
#
# A second check adds up everyone's tail, and counts the big nights.


# %%
# %%if can_replay
def about(count):
    return "under 0.1" if count < 0.1 else prose.num(count, 1 if count < 10 else 0)


marks = sorted({round(big * share) for share in (0.6, 0.8, 1)})
counted = pd.DataFrame(
    {"Actual": [nights.loc[:, mark:].to_numpy().sum() for mark in marks]}
    | {
        MODEL_NAMES[model]: [
            fit.pmf.loc[:, mark:].sum(axis=1) @ played[fit.pmf.index] for mark in marks
        ]
        for model, fit in posteriors.items()
    },
    index=pd.Index([f"{mark}+" for mark in marks], name="Points"),
)
charts.table(
    counted,
    dict.fromkeys(MODEL_NAMES.values(), about),
    title=f"Big nights among all {prose.plural(played.sum(), 'appearance')} in {season}: actual and expected",
)
top = counted.iloc[-1]
too_many = top.Classic > 2 * top.Actual + 5
tuned_error = (counted["Tuned"] - counted["Actual"]) / np.sqrt(counted["Tuned"].clip(1))
tuned_over, tuned_under = (list(counted.index[side * tuned_error > 2]) for side in (1, -1))

# %% language="prose" magic_args="if can_replay"
# There {{ "was" if top.Actual == 1 else "were" }} {{ (top.Actual | plural("night")) if top.Actual else "no nights" }} of {{ big }} or more.
# The Poisson expects {{ about(top.Poisson) }} and the classic model {{ about(top.Classic) }}.
# {% if too_many %}So the cure overshoots, and on the very games to which it was fitted.{% endif %}
#
# The last column is the tuned model, which [a later chapter](better-counts.md) builds. It expects
# {{ about(top.Tuned) }} such nights.{% if tuned_over %} Its count is too high at {{ tuned_over | names }}.{% endif %}{% if tuned_under %}
# Its count is too low at {{ tuned_under | names }}.{% endif %} {% if tuned.target == "later" %}Unlike the others, it is not replaying the season: it forecasts later games, from each
# player's recent form and allowing that roles may change. The fair test of that is{% else %}These are the games that it was
# fitted to, so the fair test is{% endif %}
# [on games that it has not seen](trust.md#forecasts-of-a-night).

# %% language="prose"
# ## Where the fat tail comes from
#
# The posterior weighs two things: what {{ their }} games say about $\phi_p$, and what the prior says. With {{ their }}
# mean held at {{ their }} average, we can work out each on a grid and look at them apart.

# %%
TOO_ALIKE = f"{prose.possessive(name)} games are too few, or too alike, to suggest a precision of their own."
has_precision = enough(games >= FEWEST_GAMES and variance > average, TOO_ALIKE)

# %% tags=["show"]
# %%if has_precision
grid = np.geomspace(0.05, 300, 240)
own = nights.loc[star]
fit = log_likelihood(own, average, grid)
favoured = grid[fit.argmax()]

# %%
# %%if has_precision
has_precision = enough(favoured < grid[-1], TOO_ALIKE)

# %%
# %%if has_precision
prior_above = (1 + 2 * favoured) * np.exp(-2 * favoured)  # The tail of a Gamma(2, 2).
log_prior = 2 * np.log(grid) - 2 * grid  # Per unit of log phi, as the axis is.
curves = pd.DataFrame(
    {
        f"{their.title()} games": fit,
        "The prior": log_prior,
        "classic": log_prior + fit,
    },
    index=pd.Index(grid, name="phi"),
)
curves = (
    np.exp(curves - curves.max()).reset_index().melt("phi", var_name="curve", value_name="height")
)
prior_rules = favoured > 1.3 * phi
charts.figure(
    charts.lines(
        curves,
        "phi",
        "height",
        by="curve",
        x_title="Precision φ (larger is steadier)",
        y_title="Relative plausibility",
        log_x=True,
    ),
    title=f"{their.title()} games suggest a precision near {prose.sig(favoured)}; "
    + (
        f"the prior drags it to {prose.sig(phi)}"
        if prior_rules
        else f"with the prior it is {prose.sig(phi)}"
    ),
    alt=f"Three curves over the precision: the prior, the likelihood of {their} games, and the classic posterior that combines them.",
    note=f"{name}, {season}, with {their} mean held at {their} average. “Classic” is the posterior. Each curve is scaled to a peak of 1.",
)

# %% language="prose" magic_args="if has_precision"
# A Gamma(2, 2) has mean 1, which describes a player whose standard deviation exceeds {{ their }} average. It
# puts the chance of a precision of {{ favoured | sig }} or more at {{ odds(prior_above) }}.
# {% if prior_rules %}The posterior is a compromise, so the model makes {{ them }} streakier than {{ their }} games do.
# A prior that looks mild can be a strong claim, and the way to find out is to translate it into points.
# {% else %}For {{ name }} the prior adds little width. The trouble comes with a steady high
# scorer, whose games call for a precision that the prior all but forbids.{% endif %}

# %% language="prose"
# ## Players with few games
#
# Most leaderboards drop anyone below some number of games. A hierarchical model needs no such rule,
# as the post points out. Each estimate is a compromise between the player's own average and the
# league's, and the fewer {{ their }} games, the more the league counts. This is {term}`pooling`.

# %%
is_pooled = enough(
    classic.pooled,
    f"With {prose.plural(len(record), 'player')} there is no league to learn from, so nothing is "
    "pooled here: each estimate rests on the player's own games and a fixed, wide prior.",
)

# %%
# %%if is_pooled
pull = classic.summary.assign(player=names, average=record["mean"])
pull["moved"] = pull["mean"] - pull["average"]
fewer = pull["games"] <= pull["games"].quantile(0.1)
more = pull["games"] >= pull["games"].median()
moved_few, moved_many = (pull.loc[group, "moved"].abs().mean() for group in (fewer, more))
apart = not (fewer & more).any()
fewest = prose.plural(pull.loc[fewer, "games"].max(), "game")
example = pull.loc[pull.loc[fewer, "moved"].abs().idxmax()]
charts.figure(
    charts.scatter(
        pull,
        "games",
        "moved",
        label="player",
        highlight=[example.player],
        model="classic",
        x_title="Games played",
        y_title="Estimate less raw average (points)",
    )
    + charts.rule(y=0),
    title=f"Pooling moves those with fewest games by {moved_few:.1f} points, the busier half by {moved_many:.1f}"
    if apart
    else f"Pooling moves an estimate by {pull['moved'].abs().mean():.1f} points on average",
    alt=f"Each player's classic estimate less {their} raw average, against {their} games played.",
    note=f"{season}, classic model, {len(pull):,} players."
    + (f" The title gives average moves; “fewest” is {fewest} or under." if apart else ""),
)

# %% language="prose" magic_args="if is_pooled"
# {{ example.player }} {% if example.games == 1 %}scored {{ example.average | plural("point") }} in {{ their }} only game{% else %}averaged {{ example.average | num(1) }} points in {{ example.games | plural("game") }}{% endif %}.
# The model puts {{ their }} true mean at {{ example["mean"] | num }}, with a 95% {term}`credible interval` of
# {{ example.mean_low | num }} to {{ example.mean_high | num }}. {{ they | title }} stays in the table, and the
# interval does the work of the minimum-games rule.
#
# But everyone is pulled towards the same centre, here $\theta$ = {{ classic.hyper["mean"].theta | num(1) }},
# and a player who rarely gets on the floor is seldom an average scorer. The normal is also cut off at
# zero without being rescaled, so $\theta$ and $\sigma$ are not quite the parameters that they appear to
# be. The tuned model avoids both faults by pooling the logarithm of the mean, among players with like
# minutes where those are known.

# %% [markdown]
# ## Why not quasi-Poisson?
#
# The post also tried a quasi-Poisson model, and found it slower and worse. There is a reason to
# expect trouble. Quasi-Poisson {cite:p}`wedderburn1974` assumes only that the variance is $k$ times
# the mean, and widens the standard errors to match. In effect it raises the Poisson's probabilities to
# the power $1/k$. Do the results still add up to 1?

# %% tags=["show"]
y = np.arange(150.0)
log_p = y * np.log(level) - level
p = np.exp(log_p - gammaln(y + 1))
totals = {}
for k in (1, 2, 3):
    totals[k] = (p ** (1 / k)).sum()

# %% language="prose"
# They add up to {{ totals[1] | num(1) }} when $k = 1$, but to {{ totals[2] | num(1) }} when $k = 2$
# and {{ totals[3] | num(1) }} when $k = 3$. This is no probability distribution, so it is no
# likelihood: it cannot say how likely {{ big }} is, and a sampler left to choose $k$ is rewarded simply for
# raising it.
#
# The idea behind it is sound, though. Put $\phi_p = \mu_p / (k - 1)$ in the negative binomial and the
# variance is exactly $k \mu_p$, with proper probabilities. That is the model behind the slider above.

# %% language="prose" tags=["summary"]
# - The chance of a big night depends on dispersion. For {{ name }} and {{ big }} points it is
#   {{ odds(chance.poisson) }} under the Poisson, {{ odds(chance.classic) }} under the classic negative
#   binomial and {{ odds(chance.tuned) }} under the tuned model.
# - Report a tail probability. The largest simulated night grows with the simulation.
# - Check a repair as hard as the fault. A tail can be too fat as well as too thin, and a Gamma(2, 2)
#   prior on the precision fattens it for steady high scorers.
# - Pooling gives a player with few games an estimate, and a wider interval.
#
# The [player card](player.html?player={{ star | urlencode }}&n={{ big }}&season={{ season | urlencode }}) gives such chances for anyone.
# Next, [the post's rankings](consistency-rankings.md) put the dispersion itself on show.

# %% [markdown]
# ## Exercises

# %%
# Makes a game, in a usual mix, that come to about the star's average.
made = np.maximum(np.round(level * np.array([0.2, 0.28, 0.08]), 1), 0.1)

# %% language="prose" tags=["exercise"]
# **Twos and threes (pencil).** A perfectly steady player, who scores about as much as {{ name }}, makes
# independent Poisson numbers of free throws, twos and threes, with means {{ made | list | map("num", 1) | names }}.
# Find the mean and the variance of {{ their }} points. Would a Poisson model of points call {{ them }} streaky?

# %% tags=["solution"]
worth = np.array([1, 2, 3])
mean, var = worth @ made, worth**2 @ made
shots = rng.poisson(made, (100_000, 3))
simulated = shots @ worth

# %% language="prose" tags=["solution"]
# Multiplying a count by $c$ multiplies its mean by $c$ and its variance by $c^2$. So the mean is
# {{ (worth * made) | list | map("num", 1) | join(" + ") }} = {{ mean | num(1) }} and the variance is
# {{ (worth ** 2 * made) | list | map("num", 1) | join(" + ") }} = {{ var | num(1) }}; a simulation gives {{ simulated.mean() | num(1) }} and
# {{ simulated.var() | num(1) }}. So yes: {{ they }} has {{ (var / mean) | num(1) }} times the variance that a Poisson allows, though
# {{ their }} rates never change.

# %% language="prose" tags=["exercise"]
# **How long a wait? (pencil).** If a night has chance $q$, how many games give an even chance of seeing
# at least one? Apply your formula to {{ name | possessive }} chance of {{ big }} under each model.

# %% tags=["solution"]
q = pd.Series(chance)
q = q.clip(1e-12, 1 - 1e-12)
wait = np.log(0.5) / np.log1p(-q)
waits = wait.to_frame("Games")
waits["Seasons"] = wait / schedule
charts.table(
    waits.rename(MODEL_NAMES),
    dict.fromkeys(waits, prose.sig),
)

# %% language="prose" tags=["solution"]
# Solve $(1 - q)^n = 1/2$ to get $n = \log(1/2) / \log(1 - q)$, which is close to $0.69 / q$ for a rare
# night. We count {{ schedule }} games to a season. This treats $q$ as known and the games as independent.

# %% language="prose" tags=["exercise"]
# **Another prior (code).** Hold {{ name | possessive }} mean at `level`, and give $\phi$ a Gamma(2, 0.1)
# prior, whose mean is 20. What is {{ their }} chance of {{ big }} now?

# %% tags=["solution"]
phis = np.geomspace(0.02, 500, 400)
own = nights.loc[star]
fit = log_likelihood(own, level, phis)
y = np.arange(big)[:, None]
pmf = negative_binomial(y, level, phis)
tail_at = 1 - pmf.sum(axis=0)


def chance_under(rate):
    # The gamma density, times phi
    # since the grid is even in logs.
    log_w = fit + 2 * np.log(phis)
    log_w -= rate * phis
    w = np.exp(log_w - log_w.max())
    return w @ tail_at / w.sum()


# %% language="prose" tags=["solution"]
# The chance is {{ odds(chance_under(0.1)) }}, against {{ odds(chance_under(2)) }} on the same grid
# with the post's prior. The games are the same in both, so the whole difference is the prior's. Rather
# than guess at a better one, we could learn it from the other players, as we did for the means.

# %% [markdown] tags=["exercise"]
# **A check of your own (open).** Choose another feature of a season that a model should reproduce,
# such as quiet nights, odd scores or streaks, and test the three models on it. What could the post's
# two models never get right?

# %% tags=["solution"]
low = pd.RangeIndex(5, name="Points")
seen = nights.sum() / played.sum()
seen = seen.reindex(low, fill_value=0)
shares = seen.to_frame("Actual")
for model, each in posteriors.items():
    weights = each.summary["games"]
    total = weights @ each.pmf[low]
    label = MODEL_NAMES[model]
    shares[label] = total / sum(weights)
charts.table(
    100 * shares,
    dict.fromkeys(shares, 1),
    title="Low scores, as % of games",
)

# %% language="prose" tags=["solution"]
# One choice is the lowest scores. Exactly one point was scored in {{ shares.Actual[1] | pct(1) }} of
# games and exactly two in {{ shares.Actual[2] | pct(1) }}; the classic model expects
# {{ shares.Classic[1] | pct(1) }} and {{ shares.Classic[2] | pct(1) }}. Its curve is smooth, and knows
# nothing of what a basket is worth. As for streaks, the Poisson and the negative binomial see a season
# as a bag of games in no order, so they can say nothing about form.
