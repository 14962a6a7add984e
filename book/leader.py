# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd
from scipy.special import ndtr

import hoopbook
from hoopbook import charts, prose
from hoopbook.charts import impact
from hoopbook.published import published
from hoopbook.subjects import Subjects

results = hoopbook.open_results(results_folder)

# %% needs=["rapm/classic", "rapm/tuned"]
season, names = results.label("rapm"), impact.player_names(results)
classic, tuned = results.rapm("classic"), results.rapm("tuned")
star = Subjects(results, player, team).leader
name, his, his_tuned = names[star], classic.table.loc[star], tuned.table.loc[star]
post, seed = published("rapm")["leader"], results.manifest["halves"]["rapm"]["seed"]
is_the_posts = results.is_reference and star == results.find(post["player"], "rapm")

# %% [markdown] needs=["rapm/classic", "rapm/tuned"]
# # {% if his["rank"] <= 5 or is_the_posts %}Is {{ name }} really the best?{% else %}How near the top is {{ name }}?{% endif %}

# %%
favourite = tuned.table.chance_best.idxmax()
# Each verdict must hold under both models.
least, most = sorted([his.chance_best, his_tuned.chance_best])
verdict = "Probably" if least > 0.6 else "Probably not" if most < 0.4 else "Perhaps"

# %% [markdown] tags=["answer"]
# {% if his["rank"] <= 5 or is_the_posts %}{{ verdict }}. {% endif %}{term}`Classic <classic>` {term}`RAPM` ranks him {{ his["rank"] | ordinal }} of
# {{ classic.table | length }} in {{ season }}, and puts his chance of truly being the best at
# **{{ his.chance_best | chance }}**. Our {term}`tuned` model puts it at **{{ his_tuned.chance_best | chance }}**. It ranks him
# {{ his_tuned["rank"] | ordinal }}, and finds anything from **{{ his_tuned.rank_low | ordinal }} to {{ his_tuned.rank_high | ordinal }}** plausible.

# %%
contenders = list(dict.fromkeys([*tuned.table.chance_best.nlargest(6).index, star]))
chances = impact.both_models(
    results, lambda model: model.table.loc[contenders].assign(label=names)
).rename(columns={"chance_best": "chance"})
charts.figure(
    impact.chance_bars(chances, "Chance of being the best"),
    title=f"The tuned model’s favourite is {names[favourite]}, at "
    f"{prose.chance(tuned.table.chance_best[favourite])}",
    alt="Each contender's chance of having the highest true rating, under both models.",
    note=f"{season}. The likeliest players under the tuned model, with {name}.",
)

# %% [markdown] tags=["objectives"]
# - combine offence and defence into one interval, using their {term}`covariance`;
# - explain why counting the players inside an interval does not rank anyone;
# - compute the chance that one player is better than another, and a {term}`rank interval`.

# %%
rival = classic.table.drop(star).index[0]
margin = his.net - classic.table.net[rival]

# %% [markdown]
# {% if is_the_posts %}{cite:t}`jacobs2019` chose {{ name }} for his first case study because he led the post’s table, at
# {{ post["net"] | signed(2) }} points per 100 possessions. In ours{% else %}{cite:t}`jacobs2019` asked of one season’s leader how much first place is worth. We ask the
# same about {{ name }}. In the classic table{% endif %} he is {{ margin | abs | num(2) }} points
# {{ "ahead of" if margin >= 0 else "behind" }} {{ names[rival] }}.{% if margin | abs < 0.3 %} A gap so small is at the
# mercy of bookkeeping, such as which ten players are charged with a possession that spans a substitution.{% endif %}
# To learn what the order means, we need the error bars [derived in the last chapter](rapm.md).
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
# All three are in his own 2 × 2 block of the posterior covariance $\Sigma$.

# %% tags=["show"]
block = classic.covariance([star]).to_numpy()
variance = block[0, 0] + block[1, 1] + 2 * block[0, 1]
half_width = 1.96 * np.sqrt(variance)
assert np.isclose(np.sqrt(variance), his.net_sd)  # as the library has it

# %%
correlation = block[0, 1] / np.sqrt(block[0, 0] * block[1, 1])
unrelated = abs(correlation) < 0.1

# %% [markdown]
# The variances are {{ block[0, 0] | num(2) }} and {{ block[1, 1] | num(2) }}, and the covariance is
# {{ block[0, 1] | num(3) }}. So his classic offence of {{ his.offense | signed(2) }} and defence of
# {{ his.defense | signed(2) }} add up to {{ his.net | plus_minus(half_width, sign=True) }}. The same block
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
    title="An error in his offence says "
    + ("next to nothing" if unrelated else "something")
    + " about the error in his defence",
    alt=f"95% ellipses around {prose.possessive(name)} offence and defence, under both models.",
    note=f"{name}, {season}. Points per 100 possessions; up and to the right is better. Both axes span the same range.",
)

# %% [markdown]
# A covariance would tilt the ellipse. Here the classic correlation is {{ correlation | num(2) }}{% if unrelated %},
# so it barely tilts. That is no accident: a player’s offence and defence are measured on different
# possessions, and are linked only through the other people on the floor{% else %}. A player’s offence and
# defence are measured on different possessions, so the link runs through the other people on the floor,
# and is strongest when the same few keep meeting{% endif %}.
#
# ## Who is inside his interval?
#
# The post takes a natural next step: lay his interval across the league, and count the other
# players whose ratings fall in it.

# %%
inside = impact.others_inside(classic.table, star)
charts.figure(
    impact.league_and_band(classic.table, names, star),
    title=f"His interval takes in {prose.plural(len(inside), 'other player')}",
    alt=f"Every rating by rank, with {prose.possessive(name)} 95% interval as a band across them.",
    note=f"{season}, classic RAPM. The band is {prose.possessive(name)} 95% interval.",
)

# %% [markdown]
# {% if inside | length > 1 %}They run from {{ names[inside.index[0]] }}, {{ inside["rank"].iloc[0] | ordinal }}, to
# {{ names[inside.index[-1]] }}, {{ inside["rank"].iloc[-1] | ordinal }}.{% endif %}{% if is_the_posts %} The post counted
# {{ post["others_inside"] }}. With the narrower intervals that we infer it used, from
# [unweighted residuals](rapm.md#how-noisy-is-a-possession), we count
# {{ impact.others_inside(classic.post_recipe().table, star) | length }}.{% endif %}
#
# The count makes the doubt vivid, but it is not a range of ranks. It lets *his* rating wander while
# it pins everybody else to a dot, although they are uncertain too. Some of those dots belong far
# higher than they are drawn, and some far lower. We need questions in which everyone is uncertain at once.
#
# ## Is he better than one rival?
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
# and the chance that he is the better player is the share of that curve above zero. Take
# {{ names[rival] }}, the highest-rated of the others.

# %% tags=["show"]
pair, c = [star, rival], np.array([1, -1])
gap = c @ classic.table.net[pair]
gap_sd = np.sqrt(c @ classic.net_covariance.loc[pair, pair] @ c)
chance_better = ndtr(gap / gap_sd)  # the normal distribution function
assert np.isclose(chance_better, classic.compare(star, rival).chance_better)

# %%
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

# %% [markdown]
# The gap is {{ gap | signed(2) }} with a standard deviation of {{ gap_sd | num(1) }}, which makes the chance
# {{ chance_better | chance }}: by the classic model, it is {{ chance_better | likely }} that {{ name }} is the better of
# the two. Here is the same calculation against some others.

# %%
charts.table(
    duels,
    {"Classic": prose.chance, "Tuned": prose.chance},
    title=f"The chance that {name} is the better player",
)

# %% [markdown]
# {{ names[mate] }} is there as his most frequent team-mate, with {{ with_mate.shared_possessions | plural("shared possession") }}
# at each end. Their ratings have a correlation of {{ with_mate.correlation | num(2) }}{% if with_mate.correlation < -0.02 %}, because credit
# given to one must be taken from the other. That makes them *harder* to tell apart{% endif %}: the standard deviation of their gap is
# {{ with_mate.sd | num(2) }}, where ignoring the covariance would give {{ with_mate.sd_independent | num(2) }}.
# You can try any pair in [head to head](head-to-head.md).
#
# ## Is he better than everyone?
#
# To be the best he must win {{ classic.table | length - 1 }} such comparisons at once. No formula is handy, so
# we simulate. One {term}`draw` from the joint posterior is a whole league as it might truly be. Rank the
# players in each draw, and see where he lands.

# %% tags=["show"]
draws = classic.draws(10_000, seed)  # a row for each plausible league
his_ranks = draws.ge(draws[star], axis="index").sum(axis="columns")
share_first = (his_ranks == 1).mean()
best, worst = np.quantile(his_ranks, [0.025, 0.975], method="inverted_cdf")

# %%
places = np.unique(np.geomspace(1, len(classic.table), 60).round())
tuned_draws = tuned.draws(4000)
drawn_ranks = {"classic": his_ranks, "tuned": tuned_draws.ge(tuned_draws[star], axis=0).sum(axis=1)}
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
    title=f"His median rank is {prose.ordinal(his_ranks.median())} by the classic model and "
    f"{prose.ordinal(drawn_ranks['tuned'].median())} by the tuned one",
    alt=f"The chance that {name} truly ranks at or above each place, under both models.",
    note=f"{season}. From joint draws of every rating.",
)

# %% [markdown]
# Under the classic model he comes first in {{ (share_first * (draws | length)) | num }} of these {{ draws | length | num }} leagues, and in 95% of them he lies between
# {{ best | ordinal }} and {{ worst | ordinal }}. That is his rank interval. Reading ranks off the band instead
# would have given {{ [his["rank"], inside["rank"].min()] | min | ordinal }} to {{ [his["rank"], inside["rank"].max()] | max | ordinal }}.
#
# ## Which answer should you quote?
#
# Quote the tuned one. Classic RAPM begins by supposing that every player is average, and fixes in advance
# how far from average he may be. The [tuned model](better-rapm.md) learns that spread from the
# data{% if tuned.inputs_used %}, and also takes account of {{ tuned.inputs_used | names }}{% endif %}.

# %%
impact.player_table(results, star, f"{name} in {season}, by both models")
shift = (
    his_tuned.net - impact.on_the_floor(tuned.table) - his.net + impact.on_the_floor(classic.table)
)

# %% [markdown]
# Allowing for [their different zeros](rapm.md#the-top-of-the-table-with-bounds), {% if shift | abs < 0.25 %}the two models nearly agree on his rating{% else %}the tuned model rates him
# {{ shift | abs | num(1) }} points {{ "higher" if shift > 0 else "lower" }}{% endif %}.{% if his.net > 2 and shift < -1 and "box scores" in tuned.inputs_used %} A fall like that suggests that his team did better with him than the rest of his record
# would predict. Often that is luck. It is also how a player would look whose gifts escape the box score, so treat the tuned model’s longest odds with some reserve.{% endif %}
# The tuned chance that he is better than the average player on the floor is {{ ndtr(his_tuned.net / his_tuned.net_sd) | chance }}.
#
# Remember, too, what is being ranked: impact per possession, in the role that he was given. That is neither talent nor value over a season.
# [His card](player.html?player={{ star | urlencode }}) has the rest of his numbers.

# %% [markdown] when="results.simulated"
# ## Against the truth

# %%
marked = impact.player_against_truth(results, star)
true_best = results.truth("rapm").net[classic.players].idxmax()

# %% [markdown]
# In a simulated league we can look up the answer. {{ marked }}
# {% if true_best == star %}He really is the best.{% else %}The best player is really {{ names[true_best] }}, whom classic RAPM ranks
# {{ classic.table["rank"][true_best] | ordinal }} and the tuned model {{ tuned.table["rank"][true_best] | ordinal }}.{% endif %}

# %% [markdown] tags=["summary"]
# - By the tuned model {{ name }} is worth {{ his_tuned.net | interval(his_tuned.net_low, his_tuned.net_high, sign=True) }}
#   points per 100 possessions, and his chance of being the best is {{ his_tuned.chance_best | chance }}.
# - The variance of a sum or a difference needs the covariance as well as the two variances.
# - Counting the estimates inside one interval ignores everybody else’s uncertainty.
# - Compare two players by their difference. Rank a league by ranking each joint draw.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **On paper.** Two players have independent ratings, each with a standard deviation of 2. How far apart
# must the estimates be for a 97.5% chance that the higher is better? Do their 95% intervals then overlap?

# %% tags=["solution"]
sd = 2
needed = 1.96 * np.sqrt(sd**2 + sd**2)
touching = 2 * 1.96 * sd

# %% [markdown] tags=["solution"]
# The difference has a standard deviation of $2\sqrt{2}$, so the gap must be 1.96 times that, or
# {{ needed | num(1) }}. The intervals overlap until it reaches {{ touching | num(1) }}. Overlapping intervals
# therefore do not show that two players are indistinguishable.

# %% [markdown] tags=["exercise"]
# **Another prior.** `classic.ridge_path.at(lam)` refits the season at any penalty. Who leads at
# $\lambda$ = 500, 2,000, 5,000 and 20,000, and where is {{ name }}?

# %% tags=["solution"]
refits = {lam: classic.ridge_path.at(lam).net for lam in (500, 2000, 5000, 20000)}
leaders = pd.DataFrame(
    {"λ": lam, "Leader": names[net.idxmax()], "His rank": int((net >= net[star]).sum())}
    for lam, net in refits.items()
)
charts.table(leaders)

# %% [markdown] tags=["solution"]
# {% if leaders.Leader.nunique() == 1 %}The same player leads throughout, so first place does not hang on this choice.{% else %}The same
# possessions give {{ leaders.Leader.nunique() }} different leaders.{% endif %} A larger $\lambda$ favours players with many
# possessions, whose ratings it {term}`shrinks <shrinkage>` least.

# %% [markdown] tags=["exercise"]
# **Open-ended.** An award committee wants a shortlist that is 90% sure to contain the best player. Build one.
# Is “best” the right target for them?

# %% tags=["solution"]
shortlist = {}
for model in ("classic", "tuned"):
    likeliest_first = results.rapm(model).table.chance_best.sort_values(ascending=False)
    shortlist[model] = 1 + (likeliest_first.cumsum() < 0.9).sum()
points_added = tuned_draws * tuned.table.possessions / 100
added = points_added.idxmax(axis="columns").value_counts(normalize=True)

# %% [markdown] tags=["solution"]
# Only one player can be best, so the chances add. Taking the likeliest first, the list needs
# {{ shortlist["classic"] | plural("name") }} under the classic model and {{ shortlist["tuned"] }} under the tuned one. A committee
# might prefer total points added, which is the rating times the possessions played. The same draws answer that: the tuned
# favourite is then {{ names[added.idxmax()] }}, at {{ added.max() | chance }}.
