# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Do we get the posts’ numbers?

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import math

import numpy as np
import pandas as pd

import hoopbook
from hoopbook.report import (
    SURE,
    NotEnoughData,
    Observed,
    Subjects,
    charts,
    fits,
    impact,
    largest_of,
    post_claims,
    prose,
    published,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.counts("pts", "classic"), fits.rapm("classic"))
if not results.is_reference:
    raise NotEnoughData("Only the reference edition uses the posts’ seasons.")

# %%
scoring, rapm_post = published("scoring"), published("rapm")
AGREES, LIKELY, INFERRED, OPEN = "Agrees", "Likely", "Inferred", "Unexplained"
Z = 1.96
subjects = Subjects(results, player, team)

# The scoring post.
poisson, classic = results.counts("pts", "poisson"), results.counts("pts", "classic")
observed = Observed(results.stored(fits.OBSERVED))
scorer = {name: results.find(name, "counts") for name in scoring["scorers"]}
night_rows = []
for name, printed in scoring["largest_poisson_draw"].items():
    run = largest_of(poisson.pmf.loc[scorer[name]], scoring["draws"])
    verdict = AGREES if run.low <= printed <= run.high else OPEN
    night_rows.append((f"Largest draw, {name}", str(printed), f"{run.low} to {run.high}", verdict))
big_night, thin_tail = scoring["big_night"], scoring["next_to_no_mass_above"]
regular_high = observed.summary("pts").at[scorer[big_night["player"]], "high"]
playoff_high = observed.playoff_highs.at[scorer[big_night["player"]], "pts"]
mass = poisson.chance_of_at_least(scorer[thin_tail["player"]], thin_tail["points"] + 1)
found_in = (
    AGREES
    if regular_high == big_night["points"]
    else INFERRED
    if playoff_high == big_night["points"]
    else OPEN
)
night_rows += [
    (
        f"Over {thin_tail['points']}, {thin_tail['player']}",
        "Next to none",
        prose.chance(mass),
        AGREES if mass < 0.01 else OPEN,
    ),
    (f"Best game, {big_night['player']}", str(big_night["points"]), str(regular_high), found_in),
]
claims = post_claims(results)


def claim_verdict(claim, chance):
    if claim == "Too close":
        return AGREES if 1 - SURE < chance < SURE else OPEN
    return AGREES if chance > SURE else LIKELY if chance > 0.6 else OPEN


claims["verdict"] = list(map(claim_verdict, claims["claim"], claims["classic"]))
claim_rows = [
    (f"{row.first}, {row.second}", row.claim, prose.chance(row.classic), row.verdict)
    for row in claims.itertuples()
]

# The RAPM post.
ours = results.rapm("classic")
recipe = ours.post_recipe()
totals = results.stored(fits.TOTALS)
top, middle, unit = rapm_post["leader"], rapm_post["mid_table"], rapm_post["lineup"]
leader, journeyman = (results.find(each["player"], "rapm") for each in (top, middle))
five = [results.find(name, "rapm") for name in unit["players"]]
close_in_points = Z * ours.table.at[leader, "net_sd"] / 10


def compared(figure, theirs, measure, digits=0, tolerance=None):
    """A row of a table. `measure` takes a fit, so that both of ours are read in the same way."""
    mine, guess = measure(ours), measure(recipe)
    gap = abs(mine - theirs)
    if gap <= (tolerance or 0.05 * abs(theirs)):
        verdict = AGREES
    else:
        verdict = INFERRED if abs(guess - theirs) < gap / 3 else OPEN
    return figure, *(prose.num(value, digits) for value in (theirs, mine, guess)), verdict


def rank_compared(name, theirs):
    player_id, nets = results.find(name, "rapm"), ours.table["net"]
    close = abs(nets[player_id] - nets.iloc[theirs - 1]) <= close_in_points
    ranks = theirs, ours.table.at[player_id, "rank"]
    return name, *map(prose.ordinal, ranks), AGREES if close else OPEN


centre, half_width = (middle["low"] + middle["high"]) / 2, (middle["high"] - middle["low"]) / 2
setup_rows = [
    compared("Players", rapm_post["players"], lambda fit: len(fit.players)),
    compared("Stints", rapm_post["stints"], lambda fit: totals["stints"]),
    compared("Intercept", rapm_post["intercept"], lambda fit: fit.intercept),
]
ranked = {
    each["player"]: each["rank"]
    for each in (top, middle, middle["best_inside"], middle["worst_inside"])
}
ranked = dict(sorted((ranked | rapm_post["ranks"]).items(), key=lambda pair: pair[1]))
rank_rows = [rank_compared(name, rank) for name, rank in ranked.items()]
leader_rows = [
    compared("Net rating", top["net"], lambda fit: fit.table.at[leader, "net"], 2, close_in_points),
    compared(
        "Others inside",
        top["others_inside"],
        lambda fit: len(impact.others_inside(fit.table, leader)),
    ),
]
middle_rows = [
    compared("Half-width", half_width, lambda fit: Z * fit.table.at[journeyman, "net_sd"], 2),
    compared("Centre", centre, lambda fit: fit.table.at[journeyman, "net"], 2, close_in_points),
    compared(
        "Others inside",
        middle["others_inside"],
        lambda fit: len(impact.others_inside(fit.table, journeyman)),
    ),
]
inside_printed = ours.table["net"].drop(journeyman).between(middle["low"], middle["high"]).sum()
if middle_rows[-1][-1] == OPEN and math.isclose(
    inside_printed, middle["others_inside"], rel_tol=0.05
):
    middle_rows[-1] = (*middle_rows[-1][:-1], INFERRED)
unit_rows = [
    compared("Net rating", unit["net"], lambda fit: fit.lineup(five)["net"], 2, close_in_points),
    compared("Variance", unit["variance"], lambda fit: fit.lineup(five)["sd"] ** 2, 1),
]
every_row = night_rows + claim_rows + setup_rows + rank_rows + leader_rows + middle_rows + unit_rows
tally = pd.Series([row[-1] for row in every_row]).value_counts()


def scientific(value):
    digits, power = f"{value:.1e}".split("e")
    return f"{digits} × 10" + str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def show(rows, first, title):
    columns = [first, "Post", "Ours", *["Recipe"] * (len(rows[0]) == 5), "Verdict"]
    charts.table(pd.DataFrame(rows, columns=columns), title=title)


# %% language="prose" tags=["answer"]
# **The estimates, mostly; the error bars, only in part.** This book rebuilds two posts, one on scoring and
# one on {term}`RAPM`. Of their {{ every_row | length }} figures and claims, {{ tally.get(AGREES, 0) }} agree with ours and
# {{ tally.get(LIKELY, 0) }} more lean the same way. We can infer a reason for {{ tally.get(INFERRED, 0) }} differences, and
# {{ tally.get(OPEN, 0) }} stay unexplained.

# %%
RECIPE = "Recipe"
TEAM = f"The {results.teams('rapm').get(unit['team'], unit['team']).split()[-1]} five"
bars = [
    (top["player"], "published", top["net"], top["net"], top["net"]),
    (middle["player"], "published", centre, middle["low"], middle["high"]),
    (TEAM, "published", unit["net"], unit["low"], unit["high"]),
]
for series, fit in {"classic": ours, RECIPE: recipe}.items():
    for each, player_id in [(top, leader), (middle, journeyman)]:
        bars.append(
            (each["player"], series, *fit.table.loc[player_id, ["net", "net_low", "net_high"]])
        )
    bars.append((TEAM, series, *fit.lineup(five)[["net", "low", "high"]]))
charts.figure(
    charts.intervals(
        pd.DataFrame(bars, columns=["subject", "series", "net", "low", "high"]),
        "subject",
        "net",
        "low",
        "high",
        by="series",
        reference=0,
        x_title=impact.NET,
    ),
    title="Neither of our fits matches both of the RAPM post’s intervals",
    alt="The post's three case studies beside our classic fit and a refit by its apparent recipe. The recipe matches the width of the player's interval, and the classic fit comes nearer the line-up's.",
    note=f"{results.label('rapm')}, 95% intervals. “Classic” is our usual fit, and “Recipe” the post’s method as we infer it. Our copy of the post has no interval for {top['player']}, and no estimate for {middle['player']}, whose dot marks the middle of {their} interval.",
)

# %% [markdown] tags=["objectives"]
# - separate a difference in data from a difference in method;
# - work backwards from printed figures to the recipe behind them;
# - say which parts of such detective work are evidence, and which are guesses.

# %% language="prose"
# ## How to read the tables
#
# This book exists because two authors worked in public and printed enough to be checked
# {cite:p}`binomialbasketball,jacobs2019`. We have neither author's own rows, and our copy of the RAPM
# post lacks its images, so we rebuilt both analyses from their text. Where we differ, the fault may be
# in our reading.
#
# "Post" is always their figure, and "Ours" is the {term}`classic` model. Each row gets a verdict:
#
# - **Agrees**: within 5%, or within what simulation would vary by. For a rating or a rank, within
#   {{ close_in_points | num(2) }} points per 100 possessions, a tenth of the leader's margin of error.
# - **Likely**: a claim in words that we find probable, but not sure.
# - **Inferred**: we found a cause that closes at least two thirds of the gap. It is our
#   reading, and not the author's word.
# - **Unexplained**: we found none.

# %% language="prose"
# ## The scoring post
#
# The post names no season. We **infer** {{ results.label("counts") }}, because its figures fit.

# %%
show(
    night_rows, "Figure", f"Big nights under the Poisson, with {scoring['draws']:,} draws a player"
)

# %% language="prose"
# The largest of {{ scoring.draws | num }} draws changes with the seed, so we give the range of 95% of
# runs. {{ big_night.player | possessive }} best regular-season game was {{ regular_high }}, but {{ they }} scored
# {{ playoff_high }} in the playoffs, which we **infer** is the game meant.
# {% if subjects.scorers[0] == scorer[big_night.player] %}[Scoring nights](scoring-nights.md) treats it as a game that the fit never saw.{% endif %}

# %%
show(
    claim_rows,
    "First, second",
    "The chance that the first player is the steadier, by the post’s model",
)
doubtful = claims[claims["verdict"] == LIKELY]
by_rank = classic.summary.loc[
    [results.find(name, "counts") for name in scoring["ranked"]]
].sort_values("inconsistency")
widths = (by_rank["high"] - by_rank["low"]).to_list()

# %% language="prose"
# The post states these in words, and we take its "surely" to mean over {{ SURE | pct }}.
# {% if doubtful | length %}Where we say only **likely**, the difference may be just in how sure "surely"
# is.{% endif %} Its remark that intervals widen towards the inconsistent end
# {{ "holds" if widths[-1] > widths[0] else "does not hold" }}: the width is {{ widths[0] | sig }} squared points
# for the steadiest of its players and {{ widths[-1] | sig }} for the streakiest.
#
# Three claims have no figure to compare. Pooling does give all {{ classic.summary | length }} players
# an estimate, though we rank only those with enough games. The model does serve other stats{% if results.has(fits.counts("stl", "tuned")) %}, and where
# the follow-up found steals too noisy to rank, our {term}`tuned` model
# {{ "can separate some players" if results.counts("stl").rankable else "finds the same" }}{% endif %}.
# We did not re-run the quasi-Poisson, which [has no likelihood](scoring-nights.md#why-not-quasi-poisson).

# %% language="prose"
# ## The RAPM post: data and recipe
#
# Both fits use {{ results.label("rapm") }} and $\lambda$ = {{ rapm_post["lambda"] | num }}. The post works from
# Ryan Davis's {term}`stints <stint>` {cite:p}`davis2019`, and we from possessions rebuilt from the
# play-by-play.

# %%
show(setup_rows, "Figure", "The set-up (the post’s stints and intercept are approximate)")
league_rating = 100 * totals["points"] / totals["possessions"]

# %% language="prose"
# The stint count stays **unexplained**. We merge every meeting of the same attackers and defenders into one row,
# and a table that merged fewer, or covered more games, would be longer.
#
# The intercept is a clue. It should be near the league's scoring rate, which was
# {{ league_rating | num(1) }} per 100 possessions. To get {{ rapm_post.intercept }}, something must pull it
# towards zero, and the penalty would do that if it were applied to every coefficient. The narrow
# intervals are a second clue: they are what comes of averaging squared {term}`residuals <residual>`
# without weighting them by possessions. The column "Recipe" makes both changes, which we **infer** from
# the figures alone.

# %% tags=["show"]
# A penalised intercept, and
# unweighted residuals.
recipe = ours.post_recipe()
narrowing = np.sqrt(recipe.s2 / ours.s2)

# %%
moved = (impact.regulars(recipe.table) - impact.regulars(ours.table))[["offense", "defense"]].mean()

# %% language="prose"
# The noise variance $s^2$ falls from {{ ours.s2 | sig(3) }} to {{ recipe.s2 | sig(3) }}, which
# narrows every interval by {{ (1 - narrowing) | pct }}. The points that the intercept gave up have to go
# somewhere: the average regular's offence moves by {{ moved.offense | signed }} and {{ their }} defence by
# {{ moved.defense | signed }}. {{ their | title }} net rating hardly notices, which is why the rankings survive.

# %%
show(rank_rows, "Player", "Ranks by net rating")
nets = ours.table["net"]
rank_gaps = pd.Series(
    {
        name: abs(nets[results.find(name, "rapm")] - nets.iloc[rank - 1])
        for name, rank in ranked.items()
    }
)

# %% language="prose"
# Mid-table ranks move easily. {{ middle.player }} is
# {{ (ours.table["rank"][journeyman] - middle["rank"]) | abs | plural("place") }} from where the post has
# {{ them }}, but the two places are only {{ rank_gaps[middle.player] | num(2) }} points per 100 apart, so a small
# difference in the stints would be enough. The widest such gap is {{ rank_gaps.max() | num(2) }}, for
# {{ rank_gaps.idxmax() }}{% if rank_gaps.max() > close_in_points %}, which is outside our allowance{% endif %}. Without the post's rows we cannot trace it.

# %% language="prose"
# ## The three case studies
#
# The post looks closely at its leader, a player from mid-table and one line-up. For each player it counts
# the others whose ratings fall inside {{ their }} 95% interval.

# %%
show(leader_rows, "Figure", f"{top['player']}, the leader")

# %% language="prose"
# Matching {{ top.player | possessive }} rating so closely involves some luck. Only
# {{ (nets.iloc[0] - nets.iloc[3]) | num(1) }} points separate our top four, and their order depends on
# who is credited with a possession during which a substitution is made. The count inside {{ their }} interval
# follows from its width, and so supports the inferred recipe.
# [{{ their | title if subjects.leader == leader else "An earlier" }} chapter](leader.md) replaces that count with a {term}`rank interval`.

# %%
show(
    middle_rows,
    "Figure",
    f"{middle['player']}, whose printed interval is {prose.num(middle['low'], 2)} to {prose.num(middle['high'], 2)}",
)
rank_of_centre = (nets > centre).sum() + 1

# %% language="prose"
# Our interval is {{ (Z * ours.table.net_sd[journeyman] / half_width - 1) | pct }} wider than the printed one. The
# recipe accounts for that, but not for where the printed one lies. Its centre would rank
# {{ rank_of_centre | ordinal }} in our table, and the post itself ranks {{ them }} {{ middle["rank"] | ordinal }}.
# That stays **unexplained**. We **infer** that the count follows from it: the printed interval holds
# {{ inside_printed }} other players on our ratings, against the post's {{ middle.others_inside }}.

# %%
show(unit_rows, "Figure", f"{TEAM}: {prose.names(unit['players'])}")
lineups = {"ours": ours.lineup(five), "recipe": recipe.lineup(five)}

# %% language="prose"
# Here the recipe makes things worse, and the variance stays **unexplained**. The post's figure is
# nearer to ours, although its interval for {{ middle.player }} is nearer to the recipe's. Leaving out the
# {term}`covariances <covariance>` would give {{ (lineups.recipe.sd_independent ** 2) | num(1) }} under the
# recipe and {{ (lineups.ours.sd_independent ** 2) | num(1) }} under ours, but the post says that it
# includes them. Its interval, {{ unit.low | num(2) }} to {{ unit.high | num(2) }}, does follow from its
# variance. That is for the five's expected rating; [one night's result](lineup.md) varies far more.

# %% [markdown]
# ## Three slips of the pen
#
# These change none of the post's conclusions, but could trip a reader who is following along.

# %% tags=["show"]
diagonal = ours.xtwx([leader]).iloc[0, 0]
own = totals["players"].loc[leader]
tens = math.comb(rapm_post["players"], 10)
seen = rapm_post["stints"] / tens

# %% language="prose"
# - Its "tau" of {{ rapm_post["lambda"] | num }} is the penalty $\lambda$. The {term}`prior` variance is
#   $\tau^2 = s^2 / \lambda$, which for us is {{ (ours.s2 / rapm_post["lambda"]) | num(1) }}.
# - It reads the diagonal of $X^\top W X$ as ten times a player's possessions. It is the possessions
#   themselves: {{ top.player }} attacked on {{ own.offense_possessions | num }}, and {{ their }} entry is {{ diagonal | num }}.
# - It puts the stints seen at {{ scientific(rapm_post.percent_of_matchups_seen) }} percent of all groups of ten
#   players. Its own counts give {{ scientific(100 * seen) }} percent. Either way its warning stands: almost
#   every line-up is unseen, and rating one assumes that players simply add up.

# %% language="prose" tags=["summary"]
# - The scoring post's figures fit {{ results.label("counts") }}. Of its {{ claims | length }} comparisons, its model
#   confirms {{ (claims.verdict == AGREES).sum() }} and makes {{ doubtful | length }} likely.
# - The RAPM post's ratings mostly reproduce. A penalised intercept and unweighted residuals would explain its
#   intercept and the width of its intervals for players; that is our inference.
# - Chief among the unexplained are its stint count, the centre of {{ middle.player | possessive }} interval
#   and its line-up's variance.

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **From variance to interval (pencil).** The post gives its line-up a rating of {{ unit.net | num(4) }}
# and a variance of {{ unit.variance | num(4) }}. Recover its 95% interval. How many of those decimals
# would you print?

# %% tags=["solution"]
margin = Z * unit["variance"] ** 0.5

# %% language="prose" tags=["solution"]
# The margin is 1.96 standard deviations, or {{ margin | num(2) }}, which gives
# {{ (unit.net - margin) | num(2) }} to {{ (unit.net + margin) | num(2) }}, as printed. With a margin that
# size, {{ unit.net | plus_minus(margin) }} says everything that is known.

# %% language="prose" tags=["exercise"]
# **The price of a narrow interval (pencil).** If our intervals are right and the recipe's are
# {{ narrowing | pct }} as wide, how often do the recipe's "95%" intervals hold the truth?

# %% tags=["solution"]
reach = Z * narrowing
covered = math.erf(reach / 2**0.5)

# %% language="prose" tags=["solution"]
# They reach {{ reach | num(2) }} true standard deviations each way, which covers
# {{ covered | pct }}. [The simulations](trust.md) measure it without assuming that ours are right.

# %% language="prose" tags=["exercise"]
# **A rival explanation (open).** Perhaps the post's narrow intervals came from a larger penalty, and
# not from unweighted residuals. Find the penalty that matches the
# width of {{ middle.player | possessive }} interval. What other printed figure could tell the two
# explanations apart?

# %% tags=["solution"]
fit_at = ours.ridge_path.at
start = rapm_post["lambda"]
grid = start * np.geomspace(10, 1, 13)
widths = []
for penalty in grid:
    sds = fit_at(penalty)["net_sd"]
    widths.append(Z * sds[journeyman])
best = np.interp(half_width, widths, grid)
shrunk = fit_at(best)["net"][leader]

# %% language="prose" tags=["solution"]
# A penalty near {{ best | sig }} matches the width. But it would also shrink
# {{ top.player }} to {{ shrunk | num(1) }}, and the post prints {{ top.net | num(2) }}. Changing $s^2$
# narrows the intervals and leaves the ratings alone, which is the pattern that we see.
