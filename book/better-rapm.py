# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Can we build a better RAPM?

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
    accuracy,
    available,
    charts,
    enough,
    fits,
    impact,
    prose,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.rapm("classic"), fits.rapm("tuned"))

# %%
season, names = results.label("rapm"), impact.player_names(results)
classic, tuned = results.rapm("classic"), results.rapm("tuned")
learnt = results.stored(fits.rapm("tuned"))
regulars = impact.regulars(classic.table).index
classic_width, tuned_width = (1.96 * m.table.net_sd[regulars].median() for m in (classic, tuned))

held = results.stored(fits.RAPM_HOLDOUT) if results.has(fits.RAPM_HOLDOUT) else None
scores = accuracy([held]) if held else None
# A ratio to classic's gain means nothing until that gain is clear of the noise.
ranked = held is not None and scores.skill_se.tuned < 0.5
if ranked:
    best = scores.loc["tuned"]
    lead = (best.skill_ratio - 1) / best.skill_se
    verdict = "Yes" if lead > 2 else "Probably" if lead > 0.5 else "Not clearly, on these games"

# %% language="prose" tags=["answer"]
# {% if ranked %}{{ verdict }}. {% endif %}{term}`Classic <classic>` {term}`RAPM` starts by assuming that every player is average. Our
# {term}`tuned` model starts from what else is known about {{ them }}.
# {% if ranked %}On {{ held.games_scored | plural("game") }} of {{ season }} that neither had seen, it typically missed the final margin by
# {{ scores.rmse.tuned | num(1) }} points, to classic’s {{ scores.rmse.classic | num(1) }}.{% else %}The games of {{ season }} cannot tell us which of them predicts better.{% endif %}
# A regular’s 95% interval goes from **±{{ classic_width | num(1) }} to ±{{ tuned_width | num(1) }}** points per 100 possessions.

# %%
# %%if ranked
# A step that the data do not allow changes nothing.
steps = scores[(scores.kind == "step") & (scores.step_se > 1e-9)].assign(model="tuned")
climb = pd.concat([scores.loc[["classic"]].assign(model="classic", label="Classic"), steps])
climb = climb.assign(
    low=climb.skill_ratio - 1.96 * climb.skill_se, high=climb.skill_ratio + 1.96 * climb.skill_se
)
charts.figure(
    charts.intervals(
        climb,
        *("label", "skill_ratio", "low", "high"),
        x_title="Error removed (classic = 1)",
        by="model",
        reference=1,
    ),
    title=f"The tuned model removes {prose.num(best.skill_ratio, 1)} times as much forecast error "
    f"as classic, give or take {prose.num(1.96 * best.skill_se, 1)}",
    alt="The skill ratio of classic RAPM and of each step towards the tuned model, in order.",
    note=f"{season}, second half, with 95% intervals. Each row keeps the steps above it, and the "
    "last is the tuned model. We count squared error removed from a forecast that knows only who "
    f"is at home, and typically misses by {prose.num(scores.rmse.home, 1)} points.",
)

# %% [markdown] tags=["objectives"]
# - put outside information into a {term}`prior` and keep a normal {term}`posterior`;
# - shrink each player by as much as is unknown;
# - recognise a prior that has already seen the answer, and repair it;
# - judge a change to a model on games that it has not seen.

# %% language="prose"
# A season of possessions cannot settle how good a player is, so whatever we assume beforehand
# shows in the answer. [Classic RAPM](rapm.md) assumes the same of an All-Star as of a player on a
# trial contract. No fan would. We give the model what the fan knows, a piece at a
# time, and test each piece.
# {% if tuned.inputs_absent %}
# These data do not let the model use {{ tuned.inputs_absent | names }}, so it is fitted without {{ "them" if tuned.inputs_absent | length > 1 else "that step" }}.
# {% endif %}
# ## The coach has already voted
#
# Coaches watch every practice, and they give minutes to the players whom they trust. If classic’s
# prior were right, playing time would tell us nothing about a rating.

# %%
order = classic.table.possessions.rank(method="first")
fifth = pd.qcut(order, 5, labels=["Played least", "Less", "Middle", "More", "Played most"])
by_fifth = impact.both_models(
    results, lambda model: model.table.net.groupby(fifth).agg(["mean", "min", "max"])
)
gap = (
    by_fifth.loc["Played most"].set_index("model")["mean"]
    - by_fifth.loc["Played least"].set_index("model")["mean"]
)
rows = by_fifth.rename_axis("fifth").reset_index().astype({"fifth": str})
charts.figure(
    charts.intervals(
        rows, "fifth", "mean", "min", "max", x_title=impact.NET, by="model", reference=0
    ),
    title="The tuned model expects less of those who rarely play"
    if gap.tuned > max(gap.classic, 0) + 0.5
    else "Playing time says little here that the possessions do not",
    alt="The mean and range of net ratings in each fifth of the league by playing time, under both models.",
    note=f"{season}. Fifths of the league by possessions played. Dots are means; bars run from the lowest rating to the highest.",
)

# %% language="prose"
# Under classic, the most-used fifth averages {{ gap.classic | abs | num(1) }} points {{ "above" if gap.classic >= 0 else "below" }} the least-used. It
# could hardly find much more, because a player with few possessions is {term}`shrunk <shrinkage>` almost to zero
# whatever {{ they }} does. The tuned model shrinks {{ them }} towards *players who are used as {{ they }} is*, and puts
# the same gap at {{ gap.tuned | signed }}. That figure rests on the possessions of many benchwarmers, where one player’s few would say nothing.
#
# The change to the model is small. Put what we know about the players in the columns of a matrix
# $F$, and let each rating be a weighted sum of those features plus a part $u$ that is {{ their }} own:
#
# $$
# \beta = F w + u, \quad u \sim \mathcal{N}(0, T).
# $$
#
# The prior on $\beta$ now has mean $m = F w$, and completing the square works as it did before:
#
# $$
# \begin{aligned}
# \Sigma &= \left(X^\top W X / \sigma^2 + T^{-1}\right)^{-1}, \\
# \hat\beta &= m + \Sigma\, X^\top W (y - X m) / \sigma^2.
# \end{aligned}
# $$
#
# Classic is the case with no features and $T = \tau^2 I$. The model also gains a term for home
# court{% if learnt.home_known %}, here worth {{ (2 * tuned.home) | signed }} points per 100 possessions{% else %}, which these data leave at zero{% endif %}.
#
# ## What zero means
#
# Zero is close to the average player *on the floor*: pick a possession at random, then one of the ten. Stars play most, and
# pull that average up. So zero is not the typical player, and a rating a little below it is no insult. In {{ season }},
# {{ (tuned.table.net < 0).mean() | pct }} of all players are rated below zero. The median is {{ tuned.table.net.median() | signed }}, and among the more-used half it is
# {{ tuned.table.net[regulars].median() | signed }}.{% if learnt.get("playoffs") %} Playoff ratings keep the regular season’s zero.{% endif %}

# %%
is_current = enough(
    "scale" in learnt,
    "These ratings come from an earlier version of the tuned model. Fit them again to see "
    "their features, spreads and projection.",
)
is_playoffs = is_current and learnt["playoffs"]
trained = is_current and len(learnt["weights"]) > 0

# %% language="prose" magic_args="if is_current"
# ## What goes into the prior
#
# | Features | What they hold |
# |---|---|
# | Playing time | Possessions in all and per game, and how many came after the game was decided |
# | Box scores | Rates per 36 minutes against the league, over this season and up to three before, each counting less than the next |
# | The past | {{ their | title }} plain RAPM in those seasons |
# | Age | A line that may bend at 24 and at 31 |
# | The team | Its strength and style. A coach’s vote only compares a player with the rest of one bench |
#
# Every rate is padded with some average play, so that a hot week moves it little. Where a source is missing, the other weights are
# worked out again without it.{% if is_playoffs %}
#
# These are playoffs, so all of that was used to rate the regular season first. Its posterior, with the whole covariance and a little
# drift, is the prior here.{% endif %}

# %% language="prose" magic_args="if is_current and not is_playoffs"
# ## A penalty for each player
#
# The diagonal of $T$ holds each $\tau^2$: how far a player may stray from what {{ their }} features predict. Then
# $\lambda = \sigma^2 / \tau^2$ turns that into a penalty. Classic fixes $\lambda$ at {{ classic.penalties.offense | num }} for everyone. We
# give more room to a player of whom little has been seen, whose features are mostly padding. We also give more room on offence to those who
# score and pass most, since stars differ more than role players do.

# %%
# %%if is_current and not is_playoffs
spreads = learnt["spreads"]
groups = spreads.index.str.replace("nse ", "nce, ").str.capitalize()
charts.table(
    spreads.set_axis(groups.rename("Group"))[["members", "sd", "penalty"]].set_axis(
        ["Players", "Spread τ", "Penalty λ"], axis="columns"
    ),
    {"Players": 0, "Spread τ": lambda sd: prose.sig(sd, 3), "Penalty λ": prose.sig},
    title=f"The median player of each third by playing time, {season}. τ is in points per 100 possessions",
)
least, most = (tuned.table.net_sd[fifth == end].median() for end in ("Played least", "Played most"))

# %% language="prose" magic_args="if is_current and not is_playoffs"
# Each $\lambda$ is $\sigma^2 / \tau^2$ with the tuned model’s own $\sigma^2$ of {{ tuned.s2 | sig(3) }}.{% if tuned.s2 | sig(3) != classic.s2 | sig(3) %} That is not classic’s
# {{ classic.s2 | sig(3) }}, because it is on the scale of the tuned ratings, after the adjustments of this chapter.{% endif %}
# After the season’s possessions, a typical interval is ±{{ (1.96 * most) | num(1) }} in the most-used fifth and ±{{ (1.96 * least) | num(1) }} in the least-used.
# {% if tuned.table["rank"].isna().any() %}The {{ tuned.table["rank"].isna().sum() | plural("player") }} who played least get a rating and an interval but no rank, which would only repeat the prior.{% endif %}
#
# We set these spreads by how well they predicted later NBA games. Another league, or a prior with fewer features, may need wider ones. So each fit also asks which multiple
# of them makes its own possessions most probable. That is the *marginal likelihood*, and {% if learnt.scale > 1.02 %}here it widened them by
# {{ (learnt.scale - 1) | pct }}{% else %}here it asked for no widening{% endif %}. Finally we add to $\Sigma$ some errors that many players share, such as rating all big players too highly.

# %% [markdown]
# ## The score pulls back

# %%
pull, lasting = learnt["pull"], learnt["lasting"]

# %% language="prose"
# Real teams ease off with a lead and press when they trail. That is unfair to anyone who mostly plays
# with {{ their }} team ahead. We can measure it by adding the lead before each possession to the regression,
# beside the ten players. Where the season before is known, it steadies the estimate.
# {% if "score" not in tuned.steps %}These data do not let us, so nothing is adjusted.{% elif pull > 0.08 %}In {{ season }} an attack ten points up scored {{ (10 * pull) | num(1) }} fewer points per 100 possessions than the same
# players did with the score level, and one ten points down scored that many more.
#
# We hand those points back before fitting, which rates everyone as if the game were tied. But games
# do not stay tied. Part of any edge that a player earns is later given up, and at this pull
# {{ lasting | pct }} of it survives to the final buzzer. We scale the ratings by that share, so that they still
# add up to final margins. That narrows the intervals too.{% else %}Here the
# pull is {{ (10 * pull) | num(1) }} points per 100 possessions for a ten-point lead, too little to matter. Where it is larger,
# the model hands those points back before fitting, and then scales the ratings by the share of an
# edge that survives to the final buzzer.{% endif %}
# {% if "luck" in tuned.steps %}
# Free throws get similar treatment. Nobody defends them, so in the rows that we fit, each attempt is
# worth about what that team usually makes of one, whether or not it went in.
# {% endif %}{% if "threes" in tuned.steps %}Three-pointers are part skill and part luck, so we take out half of any departure from the team’s usual rate.{% endif %}

# %% language="prose"
# ## The box-score trap
#
# Surely box scores are the best features of all? They come with a catch. When a player gets lucky
# from the field, the same baskets raise {{ their }} shooting line *and* {{ their }} plus-minus. Regress one on the
# other, and the box score seems to explain nearly everything, luck included.
#
# A made-up league shows what happens. Each player’s skill has a part that the box score can see and a
# hidden part, each with a spread of 1. {{ their | title }} plus-minus adds luck, with a spread of 2, and half of that luck
# also shows in {{ their }} box score.

# %% tags=["show"]
rng = np.random.default_rng(0)
two_each = (2, 50_000)
seen, hidden = rng.normal(0, 1, two_each)
luck, other = rng.normal(0, 2, two_each)
plus_minus = seen + hidden + luck
same_games = seen + luck / 2
other_games = seen + other / 2

# %% [markdown]
# Now play the analyst. Fit a line, subtract the variance that luck is known to have, and call what
# is left the variance of the skill that the line misses.


# %% tags=["show"]
def leftover(box):
    line = np.polyfit(box, plus_minus, 1)
    fitted = np.polyval(line, box)
    misses = plus_minus - fitted
    return misses.var() - 2**2


# %% language="prose"
# With box scores from the same games the answer is {{ leftover(same_games) | num(1) }}. A variance cannot be negative, so a model
# would settle on zero: it would conclude that the box score is the whole truth, and report intervals
# of almost no width. With box scores from *other* games it is about {{ leftover(other_games) | num(1) }}, which is the hidden
# part plus what a noisy box score misses of the rest.
#
# So the weights must answer to other games.

# %% language="prose" magic_args="if trained"
# ## Weights from other seasons
#
# Look again at $\hat\beta$. It is linear in $m$, and so in $w$. We can therefore ask which weights make the *finished ratings* best predict
# later line-ups, and the answer is one more ridge regression. We fit first halves to predict second halves, and whole seasons to predict the next. Luck
# that a box score shares with its own games predicts nothing later, and earns no weight. The next season also brings new team-mates, which
# shows whether the credit went to the right player.
#
# The weights here come from {{ len(learnt.training_years) | plural("NBA season") }}{% if results.league.name != "WNBA" and not results.simulated %}, and never from the one being rated or the one after it{% endif %}. The trap is also why the marginal
# likelihood may widen the spreads but never narrow them: it has seen the same points as the box scores.

# %%
# %%if trained
weights = learnt["weights"].eval("low = weight - 1.96 * sd\nhigh = weight + 1.96 * sd")
largest = weights.weight.abs().groupby(weights.feature).max().nlargest(12).index
shown = weights.set_index("feature").loc[largest].reset_index()
shown = shown.assign(
    side=shown.side.str.replace("nse", "nce").str.title(), feature=shown.feature.str.capitalize()
)
first = weights.loc[weights.groupby("side").weight.idxmax()].set_index("side").feature
charts.figure(
    charts.intervals(
        shown,
        *("feature", "weight", "low", "high"),
        x_title="Points per 100 possessions",
        by="side",
        reference=0,
    ),
    title=f"The largest weight goes to {first.offense} on offence, and to {first.defense} on defence",
    alt="The largest weights of the features on offence and on defence, with 95% intervals.",
    note=f"The {len(largest)} largest of {weights.feature.nunique()} features. Each weight is for "
    "about one standard deviation among NBA players (for past ratings, one point), with the "
    "other features held fixed.",
)

# %% language="prose" magic_args="if trained"
# The features overlap, and their weights start from a prior that holds them near zero. No single one should be read as the worth of a rebound
# or a steal. Only their sum reaches a player’s rating.
#
# One combination of weights is barely tested. Nearly every five has one big player, so line-ups seldom compare big with small, and little errors in
# the weights of rebounds, blocks and efficiency all push the same way. We give that slope a prior of its own, centred on no difference between big and
# small. It knows no positions, and would shrink a lean either way. In the NBA it lowers big players, who otherwise crowd the top of the table. The forecasts can
# hardly tell the difference, so this is our judgment and not a finding.

# %% [markdown]
# ## What each step buys

# %%
has_holdout = available(results, fits.RAPM_HOLDOUT)

# %% language="prose" magic_args="if has_holdout"
# Every step so far has a good story, and stories are cheap. So we fit each version on the first
# {{ held.games_fitted | plural("game") }}, and ask it for the final margins of the other {{ held.games_scored | num }}, given only who played
# each possession. Nothing about those {term}`held-out` games is adjusted, and nothing from them reaches a prior.
#
# Knowing only who was at home, we would typically miss by {{ scores.rmse.home | num(1) }} points. Classic, given a home term too, misses by
# {{ scores.rmse.classic | num(1) }} and tuned by {{ scores.rmse.tuned | num(1) }}. Most of a night’s margin is luck that no rating can
# foresee, so we compare the part that can be removed. A model’s {term}`skill ratio` is its fall in mean squared
# error from “home court only”, divided by classic’s.{% if not ranked %} Here classic’s own fall is too
# uncertain to divide by, and we stop at the errors.{% endif %}

# %%
# %%if has_holdout and ranked
helped = steps.label[steps.step_gain > 2 * steps.step_se].str.removeprefix("+ ").tolist()
hurt = steps.label[steps.step_gain < -2 * steps.step_se].str.removeprefix("+ ").tolist()
charts.table(
    pd.DataFrame(
        {
            "Step": steps.label,
            "Skill ratio": steps.skill_ratio,
            "Gain": steps.step_gain.map(lambda gain: prose.signed(gain, 2)),
            "S.e.": steps.step_se,
        }
    ).set_index("Step"),
    {"Skill ratio": 2, "S.e.": 2},
    title=f"Each step’s gain over the one before, {season}",
)

# %% language="prose" magic_args="if has_holdout and ranked"
# Both versions in each comparison face the same games, so much of the luck cancels from its {term}`standard error` (s.e.).
# {% if helped %}The gain is more than two standard errors for {{ helped | names }}{% else %}No single step gains as much as two standard
# errors{% endif %}{% if hurt %}, and the loss is more than two for {{ hurt | names }}{% endif %}. Half a season is too short to judge a smaller change. Order matters too. Playing time, last season and box scores
# largely point at the same players, and whichever comes first takes the credit.
#
# The rival to beat is classic with a single feature, minutes per game. It scores
# {{ scores.skill_ratio.minutes | num(2) }}, and everything else in this chapter {{ "adds" if best.gain >= 0 else "loses" }} {{ best.gain | abs | num(2) }}, with a
# standard error of {{ best.gain_se | num(2) }}.
#
# We chose the steps and their constants by such scores on NBA seasons, which makes those seasons a little kind to them.
# [The scoreboard](trust.md) pools several, and checks that the tuned intervals keep their promise. The harder test, on the
# next season, is in [the following chapter](public-ratings.md).

# %% [markdown]
# ## The two tables, side by side

# %%
top = list(tuned.table.index[:10])
shared = len(set(top) & set(classic.table.index[:10]))
agreement = classic.table.net[regulars].corr(tuned.table.net[regulars])
moves = (tuned.table.net - classic.table.net)[regulars]
riser, faller = moves.idxmax(), moves.idxmin()
expected = pd.Series(learnt["expected_net"], tuned.players)
charts.figure(
    impact.rating_intervals(results, top),
    title=f"The two models share {shared} of their top {len(top)}",
    alt="The tuned model's ten best net ratings with 95% intervals, beside the same players' classic ones.",
    note=f"{season}. The tuned top {len(top)}, with 95% intervals.",
)

# %% language="prose"
# Among the more-used half of the league, the two sets of ratings correlate at {{ agreement | num(2) }}. The biggest
# riser there is {{ names[riser] }}, from {{ classic.table.net[riser] | signed }} to {{ tuned.table.net[riser] | signed }}: {{ their }} features alone
# would rate {{ them }} {{ expected[riser] | signed }}. At the other end, {{ names[faller] }} goes from {{ classic.table.net[faller] | signed }} to
# {{ tuned.table.net[faller] | signed }}, with features that say {{ expected[faller] | signed }}.
#
# A prior has its price. The tuned model is built to be right on average, and it will be slow to
# believe in the rare player who is far better than {{ their }} minutes, {{ their }} box score and {{ their }} past suggest.
# Use tuned to judge or forecast a player. Use classic to ask what this season’s possessions say on
# their own, and look twice at anyone on whom the two disagree.

# %% [markdown]
# ## Next season

# %%
later = tuned.projection
projected = enough(
    later is not None,
    "These results hold no projection. It takes a regular season, and weights from other seasons.",
)
ageing = learnt.get("ageing")

# %%
# %%if projected
ahead = later.head(10).assign(player=names)
charts.figure(
    charts.intervals(
        ahead,
        "player",
        "net",
        "net_low",
        "net_high",
        x_title=impact.NET,
        model="tuned",
        reference=0,
    ),
    title=f"{ahead.player.iloc[0]} has the best projection for the season after {season}",
    alt="The ten best projected net ratings, with 95% intervals.",
    note="With 95% intervals, supposing that each plays. Nothing after this season’s games is known.",
)
year_on = None if ageing is None else ageing.sum(axis=1)

# %% language="prose" magic_args="if projected"
# The same pairs of seasons say what lasts. We keep {{ learnt.persistence | pct }} of a rating and widen the interval for what nobody can foresee.
# {% if year_on is none %}These data have no ages, so nobody is expected to grow or fade.{% else %}Then comes age. Beside a 27-year-old with the same rating, a year
# is worth {{ year_on.loc[21] | signed }} at 21 and {{ year_on.loc[35] | signed }} at 35.{% endif %}
#
# {% if year_on is not none %}An ageing curve has its own trap: it sees only those who stay. A marginal player is kept after a lucky year, and when the luck runs out it looks like
# age. So we start from the shrunken rating, which has already discounted the luck, and give the chance of staying apart.{% else %}A projection supposes that the player stays.{% endif %} By the NBA’s record for
# players like them, we expect {{ later.chance_plays.mean() | pct }} of these players to appear next season.

# %% language="prose" magic_args="if results.simulated"
# ## Against the truth

# %%
# %%if results.simulated
truth = results.stored(fits.roster("rapm"))["truth"]["net"][tuned.players]


def typical_miss(model):
    error = (model.table.net - truth).dropna()
    return np.sqrt(np.cov(error, aweights=model.table.possessions[error.index], ddof=0)).item()


# %% language="prose" magic_args="if results.simulated"
# This league is simulated, so we can skip the forecasts and mark the ratings themselves. For the
# player on the floor at a random moment, and leaving aside where each model puts its zero, classic
# typically misses the true net rating by {{ typical_miss(classic) | num(1) }} points and tuned by {{ typical_miss(tuned) | num(1) }}.

# %% language="prose" tags=["summary"]
# - Features move the prior’s centre, and the posterior stays normal, with its whole covariance.
# - The less that is known of a player, the wider the prior should be.
# - A box score contains the luck of its own games. Learn its weights on other games.
# - Zero is close to the average player on the floor, and {{ (tuned.table.net < 0).mean() | pct }} of players are below it.
# {%- if ranked %}
# - On held-out games the tuned model’s skill ratio was {{ best.skill_ratio | num(2) }}, against {{ scores.skill_ratio.minutes | num(2) }} for a prior on minutes alone.
# {%- endif %}

# %% [markdown]
# ## Exercises

# %%
star = Subjects(results, player, team).leader
n, m = classic.table.possessions[star], round(expected[star] / 2, 1)

# %% language="prose" tags=["exercise"]
# **One player, on paper.** Ignore team-mates, and suppose that {{ names[star] | possessive }} raw offensive plus-minus were +6 over
# {{ their }} {{ n | plural("possession") }}. Find {{ their }} rating as a formula in the prior mean $m$ and the penalty $\lambda$. Work it out for
# classic ($m = 0$, $\lambda = 5000$), and for features that give $m = {{ m | num(1) | tex }}$ and $\lambda = 10000$.


# %% tags=["solution"]
def rating(m, lam, raw=6):
    total = n * raw + lam * m
    return total / (n + lam)


plain = rating(0, 5000)
informed = rating(m, 10_000)

# %% language="prose" tags=["solution"]
# With one column, $X^\top W X = n$ and $\sigma^2 T^{-1} = \lambda$, so
# $\hat\beta = m + n\,(6 - m) / (n + \lambda)$, which is the weighted average $(6n + \lambda m) / (n + \lambda)$. It gives
# {{ plain | signed }} and {{ informed | signed }}. The prior acts like $\lambda$ extra possessions played at the rate $m$.

# %%
noise = max(round(np.sqrt(classic.s2 / n), 1), 1.1)

# %% language="prose" tags=["exercise"]
# **How much leak is too much?** Over as many possessions as {{ names[star] }} played, luck has a spread of about {{ noise | num(1) }}. Put
# that in the made-up league, and let a share $c$ of it show in the same games’ box score. At what $c$ does the
# leftover variance reach zero? Could you spot a smaller leak from the fit alone?

# %% tags=["solution"]
v = noise**2
c = np.roots([v * (v - 2), 2 * v, -1])
c = c[c > 0].min()
explained = (1 + v * c) ** 2 / (1 + v * c**2)
assert np.isclose(explained, 2)

# %% language="prose" tags=["solution"]
# With $v$ for the variance of luck, the line explains a variance of $(1 + vc)^2 / (1 + vc^2)$, and skill has a variance of only 2.
# They are equal at $c = {{ c | sig | tex }}$. A smaller leak gives a
# positive, plausible and wrong variance, which nothing in the fit reveals. Only other games do.

# %%
k = max(round(learnt["pull"] / 100, 4), 0.0005)
length = round(200 * results.league.minutes / 48)

# %% language="prose" tags=["exercise"]
# **What lasts.** Suppose that each possession shrinks a lead by a share $k$, and a player earns {{ their }} edge
# evenly over a game of $n$ possessions, counting both teams’. About what share of it survives to the end?
# Work it out for $k = {{ k | num(4) | tex }}$ and $n = {{ length }}$.

# %% tags=["solution"]
left = np.arange(length)
summed = np.mean((1 - k) ** left)
kn = k * length
formula = (1 - np.exp(-kn)) / kn

# %% language="prose" tags=["solution"]
# What {{ they }} earns with $j$ possessions left is multiplied by $(1 - k)^j \approx e^{-kj}$, and averaging over $j$
# gives $(1 - e^{-kn}) / (kn)$. The exact sum is {{ summed | num(3) }} and the formula {{ formula | num(3) }}.

# %% [markdown] tags=["exercise"]
# **Whom does the prior miss?** Find the regulars whose tuned rating is furthest from what their
# features alone predict (`expected`). Propose a feature that would have seen them coming, and a fair
# test of it.

# %% tags=["solution"]
net = tuned.table.net[regulars]
surprise = net - expected[regulars]
six = surprise.abs().nlargest(6).index
rows = pd.DataFrame(index=six)
rows["Features say"] = expected
rows["Tuned rating"] = net
rows.index = names[six].values
charts.table(rows.map(prose.signed))

# %% [markdown] tags=["solution"]
# There is no single answer. Draft position, tracking data and a return from injury are natural candidates, and none
# is in our data. Some of these players were simply lucky or unlucky, so a feature invented to fit them must be
# tested on another season, with its weight learnt before the games that score it.
