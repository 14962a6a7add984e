# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Where do RAPM’s error bars come from?

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polypow

import hoopbook
from hoopbook.report import (
    ASSETS,
    Subjects,
    charts,
    enough,
    fit_small_game,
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
subjects = Subjects(results, player, team)
classic, tuned = results.rapm("classic"), results.rapm("tuned")
fit, totals = results.stored(fits.rapm("classic")), results.stored(fits.TOTALS)
ratings, regulars = classic.table, impact.regulars(classic.table)
lam, s2, post = fit["lambda"], classic.s2, published("rapm")
half_width = (regulars.net_high - regulars.net).median()
clear = int(((ratings.net_low > 0) | (ratings.net_high < 0)).sum())

# %% language="prose" tags=["answer"]
# From the same sums that give the ratings. {term}`RAPM` estimates how many points a player adds to
# {{ their }} team’s margin, and the same calculation says how far off it may be. In {{ season }} the {term}`classic` version
# rates a regular player to within about **±{{ half_width | num(1) }} points per 100 possessions**, and can tell
# {{ "only " if 0 < clear < len(ratings) / 10 else "" }}{{ clear | num if clear else "none" }} of the {{ ratings | length }} players from average.

# %%
spaced = np.linspace(0, len(ratings) - 1, 7).round().astype(int)
ranked = ratings.assign(player=names, label=ratings["rank"].astype(str) + ". " + names)
ladder = ranked.iloc[spaced]
# With its rank before it, a very long name would be cut short on a phone.
brief = ladder["rank"].astype(str) + ". " + impact.surnames(ladder.player)
ladder = ladder.assign(label=ladder.label.where(ladder.label.str.len() <= 23, brief))
spanning = int(((ladder.net_low < 0) & (ladder.net_high > 0)).sum())
charts.figure(
    charts.intervals(
        ladder,
        *("label", "net", "net_low", "net_high"),
        x_title=impact.NET,
        model="classic",
        reference=0,
    ),
    title=f"From first to last, {'all' if spanning == len(ladder) else spanning} of these "
    f"{len(ladder)} players might be average",
    alt="Ratings with 95% intervals for seven players at evenly spaced ranks.",
    note=f"{season}, classic RAPM. Players at evenly spaced ranks, with 95% intervals. Zero is average.",
)

# %% [markdown] tags=["objectives"]
# - turn a game into a regression, and say why plain least squares cannot solve it;
# - derive RAPM’s {term}`posterior` mean and covariance, and check them on paper;
# - estimate the noise, choose the penalty, and say what each does to an interval.

# %% [markdown]
# Regularised adjusted plus-minus asks how much better a team does with a player on the floor, allowing
# for the other nine. It is usually published as a bare ranking. {cite:t}`jacobs2019` showed that the error bars had
# been there all along, in a post that builds on the data and tutorial of {cite:t}`davis2019`. This
# chapter follows that argument, and calls its model *classic*. By a *regular* we mean a player in the more-used
# half of the league.
#
# ## A game small enough for paper
#
# Start with an invented game of two on two. Ann, Bo and Cy take turns to rest, while their
# opponents Di and Ed play throughout. A {term}`stint` gathers all the {term}`possessions <possession>`
# with the same attackers and the same defenders.

# %%
game = pd.read_csv(ASSETS / "data" / "small-game.csv")
charts.table(
    game.set_axis(["Attack", "Defence", "Poss.", "Points"], axis="columns"),
    title=f"The whole game is {len(game)} stints",
)

# %% language="prose"
# Give every player two ratings: $o$, the points per 100 possessions that they add in attack, and
# $d$, the points that they prevent in defence. With $\beta_0$ for the scoring rate of players rated
# zero, the first stint says
#
# $$
# \begin{aligned}
# {{ (100 * game.points[0] / game.possessions[0]) | num | tex }} = \beta_0 &+ o_\text{Ann} + o_\text{Bo} \\
# &- d_\text{Di} - d_\text{Ed} + \text{luck}.
# \end{aligned}
# $$
#
# Stack one such line for each stint and you have $y = X\beta + \text{luck}$. A player’s
# {term}`net rating` is $o + d$.

# %% tags=["show"]
people = ["Ann", "Bo", "Cy", "Di", "Ed"]
att = game.offense.str.get_dummies(" ")
dfn = game.defense.str.get_dummies(" ")
ones = np.ones(len(game))
X = np.c_[att[people], -dfn[people], ones]
y = 100 * game.points / game.possessions
W = np.diag(game.possessions)

# %%
terms = [f"{who} {side}" for side in ("offence", "defence") for who in people] + ["Intercept"]
design = pd.DataFrame(X.T, terms, [str(row + 1) for row in game.index])
charts.figure(
    charts.heatmap(design, legend="Entry of X", value_format="d"),
    title="Di and Ed have identical entries in X",
    alt="The matrix X: 1 for attackers and the intercept, minus 1 for defenders, otherwise 0.",
    note="The invented game. X is drawn on its side: the numbered columns are the stints.",
)

# %% [markdown]
# Luck averages out, so a stint of $w$ possessions has variance $\sigma^2 / w$, where $\sigma^2$
# belongs to a single possession. The diagonal matrix $W$ holds those possessions, and the whole
# model is
#
# $$
# y \sim \mathcal{N}(X\beta,\ \sigma^2 W^{-1}).
# $$
#
# ## Two totals are all that matter
#
# Weighted least squares picks the $\beta$ that solves $X^\top W X \beta = X^\top W y$. Both sides
# are things that a scorekeeper could count.

# %% tags=["show"]
XtWX = X.T @ W @ X
XtWy = X.T @ W @ y

# %%
leader = subjects.leader
mate = classic.shared_possessions[leader].drop(leader).idxmax()
real_block = classic.xtwx([leader, mate])
real_points = totals["xtwy"][classic.players.get_loc(leader)]

# %% language="prose"
# **$X^\top W X$ counts shared possessions.** Ann attacked for {{ XtWX[0, 0] | num }}, which is her
# entry on the diagonal, and {{ XtWX[0, 1] | num }} of those were beside Bo. Opponents count with a
# minus sign: her offence against Di’s defence is {{ XtWX[0, 8] | num }}.
#
# **$X^\top W y$ counts points**, times 100. Ann’s entry is {{ XtWy[0] | num }}, because her side
# scored {{ (XtWy[0] / 100) | num }} while she played.
#
# A season reads the same way. In {{ season }} the diagonal entry for
# {{ names[leader] | possessive }} offence is {{ real_block.iloc[0, 0] | num }}: {{ their }} possessions in
# attack. {{ they | title }} shared
# {{ real_block.iloc[0, 2] | num }} of them with {{ names[mate] }}, and {{ their }} side scored
# {{ (real_points / 100) | num }} points in all. The ratings need nothing else from the
# {{ totals["stints"] | num }} stints.
#
# ## Why least squares has no answer
#
# Solving those equations as they stand is adjusted plus-minus, or {term}`APM`
# {cite:p}`rosenbaum2004`. It needs $X^\top W X$ to have an inverse.

# %% tags=["show"]
unknowns = len(XtWX)
independent = np.linalg.matrix_rank(XtWX)

# %%
eigenvalues = classic.ridge_path.eigenvalues
blind = int((eigenvalues < 1e-9 * eigenvalues.max()).sum())

# %% language="prose"
# There are {{ unknowns }} unknowns and only {{ independent }} independent equations, so it has
# none. Add ten points to Di’s offence and take ten from Ed’s: every prediction stays the
# same, because neither ever plays without the other.
#
# More games do not cure this. A real game always has five attackers, so adding one point to everybody’s
# offence and taking five from the intercept changes nothing, and likewise for defence. In
# {{ season }} there are {{ blind | num }} such directions about which the data say nothing at all.
# Team-mates who are *nearly* inseparable do more harm, since a handful of possessions apart decides
# how they split the credit.
#
# ## A prior breaks the tie
#
# We know something that the regression does not: most players are not far from average. Say so with
# a {term}`prior`, $\mathcal{N}(0, \tau^2)$ for each rating, and leave the intercept free. Bayes’ rule
# multiplies the prior by the {term}`likelihood`, so their logarithms add. Up to a constant,
# $-2\sigma^2$ times the log posterior is
#
# $$
# (y - X\beta)^\top W (y - X\beta) + \lambda\, \beta^\top D \beta,
# $$
#
# where $\lambda = \sigma^2 / \tau^2$ and $D$ is the identity matrix with a zero in the intercept’s
# place. That is the loss of {term}`ridge regression` {cite:p}`hoerl1970`, which {cite:t}`sill2010`
# brought to basketball. Now write $A = X^\top W X + \lambda D$, multiply out, and drop the constant term, which leaves
#
# $$
# \beta^\top A \beta - 2 \beta^\top X^\top W y.
# $$
#
# The penalty has made $A$ invertible, so we can define $\hat\beta$ by $A\hat\beta = X^\top W y$ and
# complete the square:
#
# $$
# (\beta - \hat\beta)^\top A\, (\beta - \hat\beta) - \hat\beta^\top A \hat\beta.
# $$
#
# The last term is another constant. What remains is the exponent of a normal distribution, whose
# mean and covariance we can read off:
#
# $$
# \begin{aligned}
# \hat\beta &= (X^\top W X + \lambda D)^{-1} X^\top W y, \\
# \Sigma &= \sigma^2\, (X^\top W X + \lambda D)^{-1}.
# \end{aligned}
# $$
#
# The first line is RAPM. The second is its error bars, from the very same inverse. Any weighted sum
# of ratings $c^\top\beta$, be it a player, a difference or a line-up, is normal with variance
# $c^\top \Sigma c$. Its shortest 95% {term}`credible interval` reaches 1.96 standard deviations either way.
#
# ## Solve it by hand, then check

# %%
small_lam = 10
apart = XtWX[0, 0] - XtWX[0, 1]
by_hand = (XtWy[0] - XtWy[1]) / (apart + small_lam)

# %% language="prose"
# Take $\lambda = {{ small_lam }}$ for the small game. In $A\hat\beta = X^\top W y$, subtract the row
# for Bo’s offence from the row for Ann’s. They saw equally much of everybody else, so everybody
# else cancels:
#
# $$
# ({{ apart | num | tex }} + \lambda)(\hat o_\text{Ann} - \hat o_\text{Bo}) = {{ XtWy[0] | num | tex }} - {{ XtWy[1] | num | tex }}.
# $$
#
# Ann is ahead by {{ by_hand | num }}. Without the prior it would be
# {{ ((XtWy[0] - XtWy[1]) / apart) | num }}, the raw gap between their stints beside Cy. This is
# {term}`shrinkage`, and it shows that $\lambda$ is measured in possessions: the prior acts like
# $\lambda$ more of them in which the two played equally well. The computer does every row at once.

# %% tags=["show"]
D = np.diag([1] * 10 + [0])
A = XtWX + small_lam * D
beta = np.linalg.solve(A, XtWy)

# The book's library must agree.
small = fit_small_game(game, small_lam)
assert np.allclose(beta, small.mean)

# %% language="prose"
# Ann’s offence is {{ (beta[0] - beta[1]) | num }} above Bo’s, as it was on paper. Error bars need $\sigma$ as well, and six stints
# are too few to estimate it. So take $\sigma = 100$, or one point a possession, which is near the truth for
# real games. For the same difference $c$, the subtraction above says that $Ac = ({{ apart | num | tex }} + \lambda)\,c$. So
#
# $$
# c^\top \Sigma c = \frac{2\sigma^2}{ {{ apart | num | tex }} + \lambda} = {{ (2 * 100 ** 2 / (apart + small_lam)) | num | tex }},
# $$
#
# and the gap has a standard deviation of {{ ((2 * 100 ** 2 / (apart + small_lam)) ** 0.5) | num }}. One short game cannot tell Ann from Bo.

# %% tags=["show"]
inverse = np.linalg.inv(A)
cov = 100**2 * inverse
c = np.r_[1, -1, np.zeros(9)]
on_paper = 2e4 / (apart + small_lam)
assert np.isclose(c @ cov @ c, on_paper)

# %%
assert np.allclose(inverse, small.covariance / small.s2)
nets = np.c_[np.eye(5), np.eye(5), np.zeros(5)]
solution = small.ratings.assign(net_sd=np.sqrt(np.diag(nets @ cov @ nets.T)))
headings = {"offense": "Offence", "defense": "Defence", "net": "Net", "net_sd": "S.d."}
charts.table(
    solution.rename(columns=headings).rename_axis("Player"),
    dict.fromkeys(headings.values(), 0),
    title="With a prior, everyone gets a rating and a standard deviation",
)

# %% language="prose"
# From here on we use the
# library on the games of {{ season }}, with the post’s
# $\lambda = {{ lam | num | tex }}$.
#
# ## How noisy is a possession?

# %%
recipe = classic.post_recipe()
narrower = 1 - np.sqrt(recipe.s2 / s2)
freedom = fit["degrees_of_freedom"]
usual_count = freedom == totals["stints"] - fit["parameters"]
really_used = classic.ridge_path.effective_parameters(lam)
overstated = (totals["stints"] - really_used - 1) / freedom - 1
moved = (recipe.table.offense - regulars.offense).median()

# %% language="prose"
# A season has enough stints to estimate $\sigma^2$, from the {term}`residuals <residual>`
# $r = y - X\hat\beta$:
#
# $$
# s^2 = \frac{\sum_i w_i r_i^2}{N - P_\text{off} - P_\text{def} - 1}.
# $$
#
# The denominator is the {term}`degrees of freedom`: the $N$ stints, less one for each offensive
# rating, each defensive rating and the intercept. {% if usual_count %}Here that is
# {{ totals["stints"] | num }} − {{ fit["parameters"] | num }} = {{ freedom | num }}. Shrunken ratings really use only
# {{ really_used | num }} parameters’ worth of freedom, so this count errs on the safe side, raising $s^2$ by
# {{ overstated | pct(1 if overstated < 0.1 else 0) }}.{% else %}Here {{ fit["parameters"] | num }} parameters
# would leave too few of the {{ totals["stints"] | num }} stints, so we subtract only the freedom that
# the shrunken ratings really use, which leaves {{ freedom | num }}.{% endif %} The result is
# $s^2 = {{ s2 | sig(3) | tex }}$. Its square root, {{ (s2 ** 0.5) | num }}, is on the per-100 scale, so one possession
# has a standard deviation of {{ (s2 ** 0.5 / 100) | num(2) }} points.
#
# The weights $w_i$ matter. A long stint has a small residual because it is long, and not because
# possessions are predictable. Leave the weights out and $s^2$ comes to {{ recipe.s2 | sig(3) }},
# {% if narrower > 0.005 %}which makes every interval {{ narrower | pct }} too narrow{% else %}although in these data that does not narrow the intervals{% endif %}.
# {% if results.is_reference %}[We infer from its figures](published.md) that the post left them out, and that it penalised
# the intercept too, which moves {{ moved | num(1) }} points from a typical regular’s defence to {{ their }} offence.{% endif %}
#
# ## Stints are not normal. Does it matter?
#
# The model gives each stint a bell curve, but a possession yields a small whole number of points, as the
# post concedes.

# %%
shapes = fit["residual_shape"].set_index("length")
lengths = shapes.drop("all").query("stints >= 100").index
lengths = list(dict.fromkeys([*lengths[:1], *lengths[-1:]])) or ["all"]
panels = {}
for length in lengths:
    heading = {"all": "All stints", "1": "Stints of 1 possession"}.get(length)
    bins = fit["residual_histogram"].query("length == @length")
    panels[heading or f"Stints of {length} possessions"] = impact.against_normal(bins)
inside = shapes.inside_95["all"]
charts.figure(
    panels,
    title="A single possession is nothing like a bell curve"
    if "1" in lengths
    else f"{prose.pct(inside, 1)} of all residuals fall where a normal curve puts 95%",
    alt="Histograms of standardised residuals by length of stint, under a standard normal curve.",
    note=f"{season}, classic RAPM. The line is the normal curve that the model assumes.",
)

# %% language="prose"
# {% if shapes.stints["all"] > 3 %}Over all stints, the residuals’ skewness (their lopsidedness) is {{ shapes["skew"]["all"] | num(2) }} and their
# excess kurtosis (the weight of their tails) is {{ shapes.excess_kurtosis["all"] | num(2) }}. A normal curve has zero for
# both{% if "1" in lengths %}, and its 95% range holds {{ inside | pct(1) }} of them{% endif %}. {% endif %}This is no model
# for forecasting one short stint. A rating, however, is a weighted sum over *many* stints, and
# sums turn normal. To see how fast, invent a lumpy possession and add up $n$ of them.

# %% tags=["show"]
# The chances of 0, 1, 2 and 3 points.
chances = [0.50, 0.03, 0.33, 0.14]
skewness = {}
for n in (1, 10, 100):
    # The chance of each total of n.
    p = polypow(chances, n)
    total = np.arange(len(p))
    z = total - p @ total
    z /= np.sqrt(p @ z**2)
    skewness[n] = p @ z**3

# %% language="prose"
# The skewness falls from {{ skewness[1] | num(2) }} for one possession to {{ skewness[10] | num(2) }} for ten and
# {{ skewness[100] | num(2) }} for a hundred, like $1/\sqrt{n}$. A regular in {{ season }} has about
# {{ regulars.possessions.median() | sig }} possessions at each end. {% if regulars.possessions.median() >= 100 %}The shape of the noise is therefore the least
# of our worries.{% else %}With so few, some lumpiness remains, but the prior matters far more.{% endif %} The model also assumes that possessions are independent, that ratings hold still and
# that the prior is about right, and those [need testing](trust.md).
#
# ## What λ believes
#
# Choosing $\lambda$ is choosing a prior, since $\tau^2 = \sigma^2 / \lambda$. The post’s
# {{ post["lambda"] | num }} (which it calls tau) implies
# $\tau^2 = {{ (s2 / lam) | sig | tex }}$: before any games, 95% of net ratings are believed to lie within
# ±{{ (1.96 * (2 * s2 / lam) ** 0.5) | num(1) }}. Move the slider to believe something else.

# %%
cast = [leader, *regulars.index[:2], subjects.mid_table, regulars.index[-1]]
cast = list(dict.fromkeys([*cast, ratings.possessions.idxmin()]))
charts.figure(
    impact.lambda_toy(classic, names[cast]),
    title="A larger λ pulls ratings towards zero and narrows their intervals",
    alt="Net ratings and 95% intervals of a few players, with a slider for the penalty lambda.",
    note=f"{season}. Grey bars stay at λ = {prose.num(lam)}. The noise variance is held fixed.",
)

# %% language="prose"
# Narrower is not better. With the slider at the far right, the intervals are tight because the prior insists that
# everybody is average, and not because we have learnt more. Watch {{ names[ratings.possessions.idxmin()] }},
# who played least ({{ ratings.possessions.min() | plural("possession") }}): {{ their }} interval is
# {{ "little more than" if ratings.possessions.min() < lam / 5 else "still shaped by" }} the prior.

# %% [markdown]
# ## Let unseen games choose λ
#
# {term}`Cross-validation <cross-validation>` fits on some games, predicts the rest, and keeps the
# $\lambda$ that predicts best. We hold out whole games, a fifth at a time, because stints from one
# game share its circumstances, and splitting them would let the fit peek.

# %%
has_cv = enough(fit["cv"] is not None, "These data have too few games with ids to hold any out.")

# %%
# %%if has_cv
cv, best_lam = fit["cv"], fit["cv_lambda"]
cv = cv.assign(low=cv.gain - cv.se, high=cv.gain + cv.se)
close = cv.loc[cv.gain >= 0.95 * cv.gain.max(), "lambda"]
at_edge = best_lam in (cv["lambda"].min(), cv["lambda"].max())
at_best = classic.ridge_path.at(best_lam)
shown = cv[cv.gain >= min(-abs(cv.gain.max()), cv.gain.quantile(0.4))]
charts.figure(
    charts.lines(
        shown,
        *("lambda", "gain", "low", "high"),
        model="classic",
        x_title="λ, in possessions",
        y_title="Fall in held-out squared error",
        x_format="~s",
        log_x=True,
    )
    + charts.rule(x=best_lam),
    title=f"Of the values tried, λ = {prose.sig(best_lam)} predicts unseen games best",
    alt="The gain in held-out accuracy against lambda, with the best value marked.",
    note=f"{season}. Gain over rating everyone zero. The band is one standard error of the gap to the best λ, over five folds.",
)

# %% language="prose" magic_args="if has_cv"
# The winner implies $\tau^2 = {{ (s2 / best_lam) | sig | tex }}$.{% if at_edge %} It lies at the edge of
# the range that we tried, so these games do not pin $\lambda$ down.{% elif close | length > 1 %} It need not be exact: anything from
# {{ close.min() | sig }} to {{ close.max() | sig }} keeps 95% of its gain, a range that
# {{ "includes" if close.min() <= lam <= close.max() else "leaves out" }} the post’s {{ lam | num }}.{% endif %}{% if best_lam != lam %} Switching to the winner would take a regular’s interval from
# ±{{ half_width | num(1) }} to ±{{ (1.96 * at_best.net_sd[regulars.index].median()) | num(1) }}, a doubt about
# $\lambda$ that classic error bars leave out.{% endif %}
#
# {% if cv.gain.max() > 0 %}Even the best gain is only {{ (100 * cv.gain.max() / s2) | sig }}% of $s^2$: on any
# one possession, who is playing matters far less than luck.{% else %}No value beats rating everyone zero:
# on so little evidence, the ratings do not yet predict anything.{% endif %}

# %% [markdown]
# ## The top of the table, with bounds

# %%
top = ranked.head(25)
above_zero = int((top.net_low > 0).sum())
kept = len(top.index.intersection(tuned.table.index[: len(top)]))
chosen = top[top.index.isin(subjects.chosen["rapm"])]
charts.figure(
    charts.intervals(
        top,
        *("player", "net", "net_low", "net_high"),
        x_title=impact.NET,
        model="classic",
        highlight=list(chosen.player),
        reference=0,
    ),
    title=f"By classic RAPM, {above_zero or 'none'} of the top {len(top)} "
    f"{'is' if above_zero < 2 else 'are'} clearly above average",
    alt="The leading players by classic RAPM, with 95% intervals.",
    note=f"{season}, with 95% intervals.",
)

# %% language="prose"
# First and {{ top | length | ordinal }} are {{ (top.net.iloc[0] - top.net.iloc[-1]) | num(1) }} points
# apart, and each is uncertain by about ±{{ (top.net_high - top.net).median() | num(1) }}. The table gives their numbers, and
# their ranks under the {term}`tuned` model, which [starts from a better prior](better-rapm.md) and is the one
# that we recommend. It keeps {{ kept }} of these players in its own top {{ top | length }}. The
# [league tables](league-tables.html?season={{ season | urlencode }}) list everyone.

# %%
numbers = {
    "Player": top.label,
    "Off.": top.offense.map(prose.signed),
    "Def.": top.defense.map(prose.signed),
    "Net": [
        prose.plus_minus(row.net, row.net_high - row.net, sign=True) for row in top.itertuples()
    ],
    "Tuned rank": [
        "none" if np.isnan(rank) else prose.num(rank) for rank in tuned.table["rank"][top.index]
    ],
}
charts.table(
    pd.DataFrame(numbers).set_index("Player"),
    title=f"The classic top {len(top)}, in points per 100 possessions, with 95% margins",
    highlight=list(chosen.label),
)

# %% language="prose"
# The two models put zero in slightly different places. Classic’s is the average name on the list.
# Tuned’s is roughly the average player *on the floor*, so regulars count for more; on the classic
# scale {{ they }} rates {{ impact.on_the_floor(ratings) | signed }}.
#
# Shrinkage buys stability with bias: a truly great player is rated too low on average, and a poor one
# too high. That is why the post presents RAPM as a foundation for later metrics and not as the last
# word. The next three chapters put $\Sigma$ to work on [{{ names[leader] }}](leader.md),
# [{{ names[subjects.mid_table] }}](mid-table.md) and [a line-up](lineup.md).

# %% language="prose" magic_args="if results.simulated"
# ## Against the truth

# %%
# %%if results.simulated
true_net = results.truth("rapm").net[ratings.index]
covered = true_net.between(ratings.net_low, ratings.net_high).mean()
charts.figure(
    charts.scatter(
        ratings.assign(truth=true_net, player=names),
        *("truth", "net"),
        label="player",
        model="classic",
        x_title="True net rating",
        y_title="Classic estimate",
    )
    + charts.rule(x=0)
    + charts.rule(y=0),
    title=f"The estimates have a correlation of {prose.num(true_net.corr(ratings.net), 2)} with the truth",
    alt=f"Each simulated player's estimated net rating against {their} true one.",
    note=f"{season}. Points per 100 possessions.",
)

# %% language="prose" magic_args="if results.simulated"
# This league is simulated, so we can mark our own work. Shrinkage shows: true ratings have a standard deviation of
# {{ true_net.std() | num(1) }} and the estimates one of {{ ratings.net.std() | num(1) }}. The 95% intervals
# hold the truth for {{ covered | pct }} of the players.

# %% language="prose" tags=["summary"]
# - RAPM needs two totals: who shared the floor, $X^\top W X$, and what was scored, $X^\top W y$.
# - Least squares alone has no unique answer. A normal prior gives it one, and gives a normal
#   posterior with covariance $\sigma^2 (X^\top W X + \lambda D)^{-1}$.
# - Estimate $\sigma^2$ from *weighted* residuals. That stints are not normal matters little.
# - $\lambda$ is a belief about the spread of talent, and it sets the width of every interval:
#   about ±{{ half_width | num(1) }} for a regular at $\lambda = {{ lam | num | tex }}$.

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **On paper.** In the small game, with $\lambda = {{ small_lam }}$, how much better is Bo’s defence
# than Cy’s? Then suppose that each of its stints were {{ real_block.iloc[0, 0] | num }} possessions long, which is
# {{ names[leader] | possessive }} whole season in attack, at the same scoring rates. What would the gap be at $\lambda = {{ lam | num | tex }}$?

# %% tags=["solution"]
bo = terms.index("Bo defence")
cy = terms.index("Cy defence")
alone = XtWX[bo, bo] - XtWX[bo, cy]
saved = XtWy[bo] - XtWy[cy]
gap = saved / (alone + small_lam)
solved = beta[bo] - beta[cy]
assert np.isclose(gap, solved)
n = real_block.iloc[0, 0]
longer = saved / alone * n / (n + lam)

# %% language="prose" tags=["solution"]
# Bo’s side allowed {{ (-XtWy[bo] / 100) | num }} points and Cy’s {{ (-XtWy[cy] / 100) | num }}.
# Subtracting their rows gives $({{ alone | num | tex }} + \lambda)(\hat d_\text{Bo} - \hat d_\text{Cy}) = {{ saved | num | tex }}$,
# so the gap is {{ gap | num }}. With stints of $n$ possessions, a share $n / (n + \lambda)$ of the raw gap of
# {{ (saved / alone) | num }} survives: here {{ longer | num(1) }}.

# %% language="prose" tags=["exercise"]
# **Inseparable.** What is the posterior variance of $o_\text{Di} - o_\text{Ed}$, and would a longer game lower it? If
# {{ names[leader] }} and {{ names[mate] }} had never played apart, how wide would the 95% interval be for the gap between
# their offences? How wide is it really?

# %% tags=["solution"]
c = np.zeros(11)
c[[3, 4]] = 1, -1  # Di less Ed.
prior = 2 * 100**2 / small_lam
assert np.isclose(c @ cov @ c, prior)

never_apart = np.sqrt(2 * s2 / lam)
block = classic.covariance([leader, mate])
c = np.array([1, 0, -1, 0])
really = np.sqrt(c @ block @ c)

# %% language="prose" tags=["solution"]
# Their columns are equal, so $Xc = 0$ and $Ac = \lambda c$, however long the game. Then
# $c^\top \Sigma c = 2\sigma^2 / \lambda$, which is the prior’s $2\tau^2$: {{ prior | num }} in the small game. With the $s^2$ and
# $\lambda$ of {{ season }} that is an interval of ±{{ (1.96 * never_apart) | num(1) }}, where the real one is ±{{ (1.96 * really) | num(1) }}.

# %% language="prose" tags=["exercise"]
# **Nearly APM.** `classic.ridge_path.at(1)` refits {{ season }} with almost no prior. Who leads, how
# much did they play, and how wide are their intervals? Where is {{ names[leader] }}?

# %% tags=["solution"]
refit = classic.ridge_path.at(1)
wild = refit.nlargest(5, "net")
played = ratings.possessions[wild.index]
rows = pd.DataFrame({"Net": wild.net})
rows["±"] = 1.96 * wild.net_sd
rows["Poss."] = played
rows.index = names[rows.index].values
charts.table(rows.round())

# %% language="prose" tags=["solution"]
# These five played a median of {{ played.median() | plural("possession") }}, against
# {{ ratings.possessions.head(5).median() | num }} for the classic top five. {{ names[leader] }} is
# {{ (refit.net >= refit.net[leader]).sum() | ordinal }}. With nothing to hold them
# back, the least certain ratings can stray furthest, so an unpenalised table tends to reward luck.

# %% [markdown] tags=["exercise"]
# **Open-ended.** The prior expects the same of a starter as of the last player on the bench. Find
# evidence for or against that in `ratings`, and propose a better prior. How would $\hat\beta$ change?

# %% tags=["solution"]
use = ratings.sort_values("possessions")
nets = use.net.to_numpy()
low, high = np.array_split(nets, 2)
usage_gap = high.mean() - low.mean()

# %% language="prose" tags=["solution"]
# One start: the more-used half of the league rates {{ usage_gap | abs | num(2) }} points
# {{ "above" if usage_gap >= 0 else "below" }} the rest on average, even after both halves were pulled
# towards zero. If coaches know who is good, playing time belongs in the prior’s mean. With a prior mean
# $m$, completing the square gives $\hat\beta = m + A^{-1} X^\top W (y - Xm)$: ridge regression on what
# the prior failed to predict. [The tuned model](better-rapm.md) takes this road.
