# ---
# jupyter:
#   title: The leader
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
from scipy.special import ndtr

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
star = Subjects(results, player, team).leader
name, rated, rated_tuned = names[star], classic.table.loc[star], tuned.table.loc[star]
post, seed = published("rapm")["leader"], results.manifest["halves"]["rapm"]["seed"]
is_the_posts = results.is_reference and star == results.find(post["player"], "rapm")

# %% language="prose"
# # {% if rated["rank"] <= 5 or is_the_posts %}Is {{ name }} really the best?{% else %}How near the top is {{ name }}?{% endif %}

# %%
# The tuned model ranks nobody who has hardly played.
ranked = tuned.table.dropna(subset="rank")
has_rank = star in ranked.index
judge, odds = (
    ("tuned", ranked.chance_best) if len(ranked) else ("classic", classic.table.chance_best)
)
# Each verdict must hold under both models.
least, most = pd.Series([rated.chance_best, rated_tuned.chance_best]).agg(["min", "max"])
verdict = "Probably" if least > 0.6 else "Probably not" if most < 0.4 else "Perhaps"

# %% language="prose" tags=["answer"]
# {% if rated["rank"] <= 5 or is_the_posts %}{{ verdict }}. {% endif %}{term}`Classic <classic>` {term}`RAPM`, an adjusted plus-minus, ranks {{ them }} {{ rated["rank"] | ordinal }} of
# {{ classic.table | length }} in {{ season }}, and puts {{ their }} chance of truly being the best at
# **{{ rated.chance_best | chance }}**. Our {term}`tuned` model, which we trust more, {% if has_rank %}says **{{ rated_tuned.chance_best | chance }}**. It ranks {{ them }}
# {{ rated_tuned["rank"] | ordinal }}, and finds anything from **{{ rated_tuned.rank_low | ordinal }} to {{ rated_tuned.rank_high | ordinal }}** plausible.
# {%- else %}gives no rank on {{ rated.possessions | plural("possession") }}.{% endif %}

# %%
likeliest = odds.nlargest(6).index
contenders = list(dict.fromkeys([*likeliest, star]))
chances = impact.both_models(
    results, lambda model: model.table.loc[contenders].assign(label=names)
).rename(columns={"chance_best": "chance"})
charts.figure(
    impact.chance_bars(chances.dropna(subset="chance"), "Chance of being the best"),
    title=f"The {judge} model’s favourite is {names[odds.idxmax()]}, at {prose.chance(odds.max())}",
    alt="Each contender's chance of having the highest true rating, under both models.",
    note=f"{season}. The {judge} model’s likeliest candidates"
    + ("." if star in likeliest else f", and {name}."),
)

# %% [markdown] tags=["objectives"]
# - combine offence and defence into one interval, using their {term}`covariance`;
# - explain why counting the players inside an interval does not rank anyone;
# - compute the chance that one player is better than another, and a {term}`rank interval`.

# %%
rival = classic.table.drop(star).index[0]
margin = rated.net - classic.table.net[rival]
tiny = abs(margin) < 0.3

# %% language="prose"
# {% if is_the_posts %}{cite:t}`jacobs2019` chose {{ name }} for the first case study because {{ they }} led the post’s table, at
# {{ post["net"] | signed(2) }} points per 100 possessions. In ours{% else %}{cite:t}`jacobs2019` asked of one season’s leader how much first place is worth. We put the
# post’s questions to {{ name | possessive }} rating. In the classic table{% endif %} {{ they }} is {{ margin | abs | num(2 if tiny else 1) }} points
# {{ "ahead of" if margin >= 0 else "behind" }} {{ names[rival] }}.{% if tiny %} A gap so small is at the
# mercy of bookkeeping, such as which ten players are charged with a possession that spans a substitution.{% endif %}
# [The last chapter’s error bars](rapm.md) say how far to trust that order.
#
# ## One rating from two
#
# The model does not estimate a {term}`net rating` directly. It estimates offence $o$ and defence $d$,
# and the variance of their sum has three parts:
#
# $$
# \begin{aligned}
# \operatorname{Var}(o + d) = {} & \operatorname{Var}(o) + \operatorname{Var}(d) \\
# & + 2\operatorname{Cov}(o, d).
# \end{aligned}
# $$
#
# All three are in {{ their }} own 2 × 2 block of the posterior covariance $\Sigma$.

# %% tags=["show"]
block = classic.covariance([star]).values
var_o, var_d = block.diagonal()
cov = block[0, 1]
sd = np.sqrt(var_o + var_d + 2 * cov)
assert np.isclose(sd, rated.net_sd)

# %%
correlation = cov / np.sqrt(var_o * var_d)
unrelated = abs(correlation) < 0.1

# %% language="prose"
# The variances are {{ var_o | num(2) }} and {{ var_d | num(2) }}, and the covariance is
# {{ cov | num(3) }}. That makes a standard deviation of {{ sd | num(2) }}, and a classic rating of
# {{ rated.net | plus_minus(1.96 * sd, sign=True) }}. The same block
# draws an ellipse that holds 95% of the {term}`posterior`.

# %%
sides = ["offense", "defense"]
outlines = impact.both_models(
    results, lambda model: impact.ellipse(model.table.loc[star, sides], model.covariance([star]))
)
centres = impact.both_models(results, lambda model: model.table.loc[[star]])
ends = (
    min(outlines[["x", "y"]].min().min(), 0) - 0.5,
    max(outlines[["x", "y"]].max().max(), 0) + 0.5,
)
axes = {"x_title": "Offence", "y_title": "Defence", "x_domain": ends, "y_domain": ends}
charts.figure(
    charts.scatter(centres, "offense", "defense", by="model", **axes)
    + charts.lines(outlines, "x", "y", by="model", **axes)
    + charts.rule(x=0)
    + charts.rule(y=0),
    title=f"An error in {their} offence says "
    + ("next to nothing" if unrelated else "something")
    + f" about the error in {their} defence",
    alt=f"95% ellipses around {prose.possessive(name)} offence and defence, under both models.",
    note=f"{name}, {season}. Points per 100 possessions; up and to the right is better. The axes span the same range.",
)

# %% language="prose"
# A covariance would tilt the ellipse. Here the classic correlation is {{ correlation | num(2) }}{% if unrelated %},
# because a player’s offence and defence are measured on different
# possessions, and are linked only through the other people on the floor{% else %}. A player’s offence and
# defence are measured on different possessions, so the link runs through the other people on the floor,
# and is strongest when the same few keep meeting{% endif %}.
#
# ## Who is inside the interval?
#
# Jacobs’s post takes a natural next step: lay a player’s interval across the league, and count the other
# players whose ratings fall in it.

# %%
inside = impact.others_inside(classic.table, star)
impact.interval_across_league(results, star)

# %% language="prose"
# {% if inside | length > 1 %}They run from {{ names[inside.index[0]] }}, {{ inside["rank"].iloc[0] | ordinal }}, to
# {{ names[inside.index[-1]] }}, {{ inside["rank"].iloc[-1] | ordinal }}.{% endif %}{% if is_the_posts %} The post counted
# {{ post["others_inside"] }}. With the narrower intervals that we infer it used, from
# [unweighted residuals](rapm.md#how-noisy-is-a-possession), we count
# {{ impact.others_inside(classic.post_recipe().table, star) | length }}.{% endif %}
#
# The count makes the doubt vivid, but it is not a range of ranks. It lets *{{ their }}* rating wander while
# it pins everybody else to a dot, although some of those dots belong far higher and some far lower.
# We need questions in which everyone is uncertain at once.
#
# ## Is {{ they }} better than one rival?
#
# For two players, look at the difference. It is normal too, with
#
# $$
# \begin{aligned}
# \operatorname{Var}(a - b) = {} & \operatorname{Var}(a) + \operatorname{Var}(b) \\
# & - 2\operatorname{Cov}(a, b),
# \end{aligned}
# $$
#
# and the chance that {{ they }} is the better player is the share of that curve above zero. Take
# {{ names[rival] }}, the highest-rated of the others.

# %% tags=["show"]
pair, c = [star, rival], np.array([1, -1])
V = classic.net_covariance.loc[pair, pair]
gap = c @ classic.table.net[pair]
gap_sd = np.sqrt(c @ V @ c)
# ndtr(z) is the normal area below z.
chance_better = ndtr(gap / gap_sd)

# %%
assert np.isclose(chance_better, classic.compare(star, rival).chance_better)
mate = classic.shared_possessions[star].drop(star).idxmax()
with_mate = classic.compare(star, mate)
others = impact.regulars(classic.table).drop(star, errors="ignore")
opponents = [rival, *others.index[[len(others) // 20, len(others) // 2]], mate]
duels = pd.DataFrame(
    {
        "Against": names[other],
        "Classic rank": classic.table["rank"][other],
        "Classic": classic.compare(star, other).chance_better,
        "Tuned": tuned.compare(star, other).chance_better,
    }
    for other in dict.fromkeys(opponents)
).sort_values("Classic rank")

# %% language="prose"
# The gap is {{ gap | signed(2 if tiny else 1) }} with a standard deviation of {{ gap_sd | num(1) }}, so by the classic model the chance
# that {{ name }} is the better of the two is {{ chance_better | chance }}.

# %%
charts.table(
    duels,
    {"Classic": prose.chance, "Tuned": prose.chance},
    title=f"The chance that {name} is the better player",
)

# %% language="prose"
# {{ names[mate] }} is {{ their }} most frequent team-mate, with {{ with_mate.shared_possessions | plural("shared possession") }}
# at each end. Their ratings have a correlation of {{ with_mate.correlation | num(2) }}{% if with_mate.correlation < -0.02 %}, because credit
# given to one must be taken from the other. That makes them *harder* to tell apart{% endif %}: the standard deviation of their gap is
# {{ with_mate.sd | num(1) }}, where ignoring the covariance would give {{ with_mate.sd_independent | num(1) }}.
# You can try any pair in [head to head](head-to-head.html?season={{ season | urlencode }}).
#
# ## Is {{ they }} better than everyone?
#
# To be the best {{ they }} must win {{ classic.table | length - 1 }} such comparisons at once. No formula is handy, so
# we simulate. One {term}`draw` from the joint posterior is a whole league as it might truly be. Rank the
# players in each draw, and see where {{ they }} lands.

# %% tags=["show"]
# A row for each plausible league.
draws = classic.draws(10_000, seed)
as_good = draws.ge(draws[star], axis=0)
classic_ranks = as_good.sum(axis=1)
firsts = (classic_ranks == 1).sum()

# %%
places = np.unique(np.geomspace(1, len(classic.table), 60).round())
tuned_draws = tuned.draws(4000)
drawn_ranks = {"classic": classic_ranks}
if has_rank:
    drawn_ranks["tuned"] = tuned_draws[ranked.index].ge(tuned_draws[star], axis=0).sum(axis=1)
medians = [f"{prose.ordinal(r.median())} by the {model} model" for model, r in drawn_ranks.items()]
climb = pd.DataFrame(
    {"model": model, "place": place, "chance": (ranks <= place).mean()}
    for model, ranks in drawn_ranks.items()
    for place in places
)
charts.figure(
    charts.lines(
        climb,
        *("place", "chance"),
        by="model",
        x_title="Rank",
        y_title="Chance of this rank or better",
        log_x=True,
        y_format=".0%",
        y_domain=(0, 1),
    )
    + charts.rule(y=0.5),
    title=f"{their.title()} median rank is {prose.names(medians)}",
    alt=f"The chance that {name} truly ranks at or above each place, under both models.",
    note=f"{season}. The median is where a curve crosses the dashed line.",
)

# %% language="prose"
# Under the classic model {{ they }} comes first in {{ firsts | num }} of these {{ draws | length | num }} leagues. The middle 95% of {{ their }} ranks is {{ their }} rank interval.
# Its ends move a little with the draws, so the book always quotes those stored with the fit: {{ rated.rank_low | ordinal }} to {{ rated.rank_high | ordinal }}. Reading ranks off the band instead
# would have given {{ [rated["rank"], inside["rank"].min()] | min | ordinal }} to {{ [rated["rank"], inside["rank"].max()] | max | ordinal }}.
# {% if classic_ranks.median() > rated["rank"] + 1 %}
# Why is {{ their }} median rank worse than {{ their }} place in the table? So many players stand just behind {{ them }} that,
# in almost any draw, some of them turn out to have been underrated.
# {% endif %}

# %% language="prose"
# ## Which answer should you quote?
#
# Quote the tuned one. Classic RAPM begins by supposing that every player is average, and fixes in advance
# how far from average {{ they }} may be. The [tuned model](better-rapm.md) allows more room where less is
# known{% if tuned.inputs_used %}, and also takes account of {{ tuned.inputs_used | names }}{% endif %}.

# %%
impact.player_table(results, star)
shift = (
    rated_tuned.net
    - impact.on_the_floor(tuned.table)
    - rated.net
    + impact.on_the_floor(classic.table)
)

# %% language="prose"
# Allowing for [their different zeros](better-rapm.md#what-zero-means), {% if shift | abs < 0.25 %}the two models nearly agree on {{ their }} rating{% else %}the tuned model rates {{ them }}
# {{ shift | abs | num(1) }} points {{ "higher" if shift > 0 else "lower" }}{% endif %}.{% if rated.net > 2 and shift < -1 and "box" in tuned.steps %} {{ their | title }} team did better with {{ them }} than the rest of {{ their }} record
# would predict. Often that is luck. But a player whose gifts escape the box score would look the same, so treat the tuned model’s longest odds with some reserve.{% endif %}
#
# Both models rank impact per possession, in the role that {{ they }} was given. That is neither talent nor value over a season.
# [{{ their | title }} card](player.html?player={{ star | urlencode }}&season={{ season | urlencode }}) has the rest of {{ their }} numbers.

# %% language="prose" magic_args="if results.simulated"
# ## Against the truth

# %%
# %%if results.simulated
marked = impact.player_against_truth(results, star)
true_best = results.truth("rapm").net[classic.players].idxmax()

# %% language="prose" magic_args="if results.simulated"
# In a simulated league we can look up the answer. {{ marked }}
# {% if true_best == star %}{{ they | title }} really is the best.{% else %}The best player is really {{ names[true_best] }}, whom classic RAPM ranks
# {{ classic.table["rank"][true_best] | ordinal }}{% if true_best in ranked.index %} and the tuned model {{ ranked["rank"][true_best] | ordinal }}{% endif %}.{% endif %}

# %% language="prose" tags=["summary"]
# - By the tuned model {{ name }} is worth {{ rated_tuned.net | interval(rated_tuned.net_low, rated_tuned.net_high, sign=True) }}
#   points per 100 possessions{% if has_rank %}, and {{ their }} chance of being the best is {{ rated_tuned.chance_best | chance }}{% endif %}.
# - The variance of a sum or a difference needs the covariance as well as the two variances.
# - Counting the estimates inside one interval ignores everybody else’s uncertainty.
# - Compare two players by their difference. Rank a league by ranking each joint draw.

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **On paper.** {{ name | possessive }} classic rating has a standard deviation of {{ sd | num(2) }}. Suppose that a rival’s has the same, and is
# independent of it. How far apart must the estimates be for a 97.5% chance that the higher is better? Do their 95%
# intervals then overlap?

# %% tags=["solution"]
each = round(sd, 2)
needed = 1.96 * np.sqrt(2 * each**2)
touching = 2 * 1.96 * each

# %% language="prose" tags=["solution"]
# The difference has a standard deviation of ${{ each | num(2) | tex }}\sqrt{2}$, so the gap must be 1.96 times that, or
# {{ needed | num(1) }}. The intervals overlap until it reaches {{ touching | num(1) }}. Overlapping intervals
# therefore do not show that two players are indistinguishable.

# %% language="prose" tags=["exercise"]
# **Another prior.** Refit the classic model at other penalties. Who leads at
# $\lambda$ = 500, 2,000, 5,000 and 20,000, and in what place is {{ name }}?

# %% tags=["solution"]
rows = []
for lam in (500, 2000, 5000, 20000):
    net = classic.ridge_path.at(lam).net
    top = names[net.idxmax()]
    place = (net >= net[star]).sum()
    rows.append((lam, top, place))
leaders = pd.DataFrame(rows)
leaders.columns = "λ", "Leader", "Place"
charts.table(leaders)

# %% language="prose" tags=["solution"]
# {% if leaders.Leader.nunique() == 1 %}The same player leads throughout, so first place does not hang on this choice.{% else %}The same
# possessions give {{ leaders.Leader.nunique() }} different leaders.{% endif %} A larger $\lambda$ favours players with many
# possessions, whose ratings it {term}`shrinks <shrinkage>` least.

# %% language="prose" tags=["exercise"]
# **Open-ended.** An award committee wants a shortlist that is 90% sure to contain the best player. Build one.
# Is {{ name }} on the {{ judge }} model’s? Is “best” the right target for them?

# %% tags=["solution"]
shortlist = {}
for model in {"classic", judge}:
    table = results.rapm(model).table
    p = table.chance_best.dropna()
    p = p.sort_values(ascending=False)
    short = (p.cumsum() < 0.9).sum()
    shortlist[model] = p.index[: short + 1]
played = tuned.table.possessions
totals = tuned_draws * played / 100
winners = totals.idxmax(axis=1)
wins = winners.value_counts()

# %% language="prose" tags=["solution"]
# Only one player can be best, so the chances add. Taking the likeliest first, the list needs
# {{ shortlist["classic"] | length | plural("name") }} under the classic model{% if judge == "tuned" %} and {{ shortlist["tuned"] | length }} under the tuned one{% endif %}. The {{ judge }} model’s
# {{ "includes" if star in shortlist[judge] else "leaves out" }} {{ name }}. A committee
# might prefer total points added, which is the rating times the possessions played. The same draws answer that: the tuned
# favourite is then {{ names[wins.idxmax()] }}, at {{ (wins.max() / wins.sum()) | chance }}.
