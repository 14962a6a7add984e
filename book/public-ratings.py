# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Beside the public ratings

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd

import hoopbook
from hoopbook.report import (
    NEXT_SEASON_METRICS,
    NotEnoughData,
    Subjects,
    charts,
    fits,
    impact,
    prose,
    require,
    shipped_scoreboards,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.rapm("classic"), fits.rapm("tuned"))
board = shipped_scoreboards()

# %%
PLAIN, TUNED, PROJECTION = NEXT_SEASON_METRICS
if "next_season" not in board or board["next_season"].metric.isin(NEXT_SEASON_METRICS).all():
    raise NotEnoughData("The scoreboard that ships with this copy has no scores of other ratings.")
skill, each = board["next_season"].set_index("metric"), board["next_season_by_season"]
peers = skill.drop(list(NEXT_SEASON_METRICS))
ours, projected = skill.loc[TUNED], skill.loc[PROJECTION]
rival = peers.lineup_gap.idxmax()
lead, lead_se = -peers.lineup_gap[rival], peers.lineup_gap_se[rival]
seasons = list(each.season.unique())
span = f"NBA ratings of {seasons[0]} to {seasons[-1]}"
season, names = results.label("rapm"), impact.player_names(results)
classic, tuned = results.rapm("classic"), results.rapm("tuned")


def with_error(value, error, write=prose.num):
    """To the error's first figure, which is all that a resampled error is good for."""
    digits = prose.decimals(error, 1)
    return f"{write(value, digits)}\xa0±\xa0{prose.num(error, digits)}"


def gap_with_error(value, error):
    return with_error(value, error, prose.signed)


# %% language="prose" tags=["answer"]
# We asked {{ span }} to predict the *next* season’s line-ups. Our {term}`tuned` model removed
# **{{ ours.lineup_skill | num(2) }}** times as much error as plain {term}`RAPM`. The nearest public rating, {{ rival }}, removed
# **{{ peers.lineup_skill[rival] | num(2) }}** times as much. On the same games we are {{ "ahead" if lead > 0 else "behind" }} by
# {{ lead | abs | num(2) }}, give or take {{ (1.96 * lead_se) | num(2) }}. This is the test that we built our model for, and they built theirs for other things too.

# %%
order = skill.drop(PLAIN).sort_values("lineup_skill", ascending=False)


def panel(test):
    value, reach = order[f"{test}_skill"], 1.96 * order[f"{test}_se"]
    rows = pd.DataFrame({"skill": value, "low": value - reach, "high": value + reach}).reset_index()
    return charts.intervals(
        rows,
        *("metric", "skill", "low", "high"),
        x_title="Error removed (plain RAPM = 1)",
        highlight=[TUNED, PROJECTION],
        reference=1,
    )


charts.figure(
    {"Line-ups": panel("lineup"), "Final margins": panel("margin")},
    title=f"Next season’s line-ups are best predicted by {order.index[0]}",
    alt="Each rating's skill on the next season's line-ups and final margins, with 95% intervals.",
    note=f"{span}, each scored on the season after, with 95% intervals. These scores ship with "
    "the book and are the same in every edition.",
)

# %% [markdown] tags=["objectives"]
# - explain why a test within one season cannot tell who deserves the credit;
# - score any ratings on the next season, with a {term}`standard error`;
# - say what winning such a test does not prove.

# %% [markdown]
# ## Why next season?
#
# Suppose that two team-mates always play together, and are truly worth +4 and 0. One rating gets
# that right, and another has them the wrong way round. While they stay together, both predict every
# possession equally well. Then one of them is traded.

# %% tags=["show"]
truth, swapped = np.r_[4, 0], np.r_[0, 4]
together, apart = np.r_[1, 1], np.r_[1, 0]
miss_before = together @ (swapped - truth)
miss_after = apart @ (swapped - truth)

# %% language="prose"
# The wrong rating misses by {{ miss_before | abs | num }} before the trade and by {{ miss_after | abs | num }} after it. Within a season most team-mates stay
# together, so [the half-season test](better-rapm.md#what-each-step-buys) is kind to a model that gives a guard’s work to the centre who
# finishes it. A summer shuffles rosters and rotations, and brings such mistakes to light.
#
# ## The test
#
# 1. Take one net rating for each player at the end of a regular season. Those with under 500 possessions, or with no
#    rating, are *unrated*.
# 2. For every five against five in the next season, subtract the defenders’ ratings from the attackers’.
# 3. Regress the points scored on that difference, the difference in the number unrated, and home court. The fitted slope
#    means that no rating gains or loses by its choice of scale.
# 4. **Line-up skill** is the squared error that the ratings remove, over what plain RAPM removes ($\lambda = 5000$, with
#    home court). **Margin skill** is the same for whole games’ final margins.
#
# Our ratings are the ones that an ordinary fit gives. Their weights never saw the season being rated or the one being
# scored, and no public rating is a feature or a target.
#
# ## The scores

# %%
charts.table(
    pd.DataFrame(
        {
            "Rating": order.index,
            "Seasons": order.seasons,
            "Line-ups": map(with_error, order.lineup_skill, order.lineup_se),
            "Margins": map(with_error, order.margin_skill, order.margin_se),
        }
    ).set_index("Rating"),
    {"Seasons": 0},
    title=f"Skill on the next season, ± one standard error. {span}",
)
MAKERS = {"DARKO": "Kostya Medvedovsky", "LEBRON": "BBall Index", "RAPTOR": "FiveThirtyEight"}
credits = [f"{metric} is by {MAKERS[metric]}" for metric in peers.index if metric in MAKERS]

# %% language="prose"
# {% if credits %}{{ credits | names }}. We are grateful that they publish their work. We scored copies of it, and print
# only the scores. {% endif %}The standard errors come from drawing each season’s games again with replacement.
#
# Every rating faces the same games, and shares their luck. So a *difference* is known better than those errors suggest,
# and it is the fair comparison when a rating covers only some of the seasons.

# %%
charts.table(
    pd.DataFrame(
        {
            "Rating": peers.index,
            **{
                heading: [
                    gap_with_error(-gap, se)
                    for gap, se in zip(peers[f"{test}_gap"], peers[f"{test}_gap_se"], strict=True)
                ]
                for test, heading in {"lineup": "Line-ups", "margin": "Margins"}.items()
            },
        }
    ).set_index("Rating"),
    title="Tuned’s skill less each public rating’s, on the same seasons, ± one standard error",
)

# %% language="prose"
# The [projection](better-rapm.md#next-season) adds a year of age to the tuned rating. That changes line-up skill by
# {{ gap_with_error(projected.lineup_gap, projected.lineup_gap_se) }} and margin skill by {{ gap_with_error(projected.margin_gap, projected.margin_gap_se) }}.
#
# ## Where we lose

# %%
theirs = each[each.metric.isin(peers.index)]
contests = pd.concat(
    theirs.assign(test=words, lead=-theirs[f"{test}_gap"], se=theirs[f"{test}_gap_se"])
    for test, words in {"lineup": "line-ups", "margin": "margins"}.items()
).reset_index(drop=True)
lost, worst = contests[contests.lead < 0], contests.loc[contests.lead.idxmin()]
nearest = contests.loc[contests.groupby(["season", "test"]).lead.idxmin()]
nearest = nearest.eval("low = lead - 1.96 * se\nhigh = lead + 1.96 * se")
unclear = int((nearest.low < 0).sum())
charts.figure(
    {
        test.capitalize(): charts.intervals(
            rows,
            *("season", "lead", "low", "high"),
            x_title="Tuned’s lead in skill",
            model="tuned",
            reference=0,
        )
        for test, rows in nearest.groupby("test")
    },
    title=f"Season by season, we are not clearly ahead in {unclear} of {len(nearest)} contests",
    alt="Tuned's lead over each season's best public rating, on line-ups and on margins.",
    note=f"{span}. Against whichever public rating did best that season, with 95% intervals.",
)
centres = each.dropna(subset="centres").groupby("metric").centres.mean()

# %% language="prose"
# Of {{ len(contests) }} meetings with one rating on one test in one season, we lose {{ len(lost) or "none" }}. Our {{ "worst" if len(lost) else "narrowest" }} is against
# {{ worst.metric }} on {{ worst.test }} with the ratings of {{ worst.season }}: {{ gap_with_error(worst.lead, worst.se) }}. And the pooled score flatters us in ways
# that its standard error leaves out.
#
# - **We chose on these seasons.** The weights leave the scored season out, but we picked the features and a few constants by
#   this very score. The makers of the public ratings knew many of these seasons too, but not this test.
# - **We have hindsight.** The weights for an early season were learnt partly from later ones, which nobody had at the time.
# - **They answer other questions.** A rating of what a player *did* is not wrong for failing to say what comes next. Ours leans
#   on age and on earlier seasons, so it is a poor guide to who had the best year.
# - **Much goes unscored.** The test says nothing of newcomers, of those who barely played, or of the split between offence
#   and defence. We have no tracking data, and know nothing of a draft pick until the first game.
# {%- if TUNED in centres.index %}
# - **Line-ups say little about centres as a class,** since nearly every five has one. Of the top 30 with 1,000 minutes, an average of
#   {{ centres[TUNED] | num(1) }} are centres for us, and {{ centres.filter(peers.index).min() | num(1) }} to {{ centres.filter(peers.index).max() | num(1) }} for the public ratings. Ours is
#   largely [our prior](better-rapm.md) speaking: we shrink any difference between big and small, and looked at this count when we chose how far.
# {%- endif %}
#
# ## Score your own
#
# Put your ratings in a CSV file with the columns `metric`, `season` (the year in which it ends), `player_id` (NBA.com’s) and
# `rating` (net, on any scale). Then name the seasons to score:
#
# ```sh
# hoopbook evaluate 2022-23 2023-24 --against mine.csv
# ```

# %% language="prose" tags=["summary"]
# - Only a change of team-mates tests how credit was shared among them.
# - On next season’s line-ups tuned scores {{ ours.lineup_skill | num(2) }} and its projection {{ projected.lineup_skill | num(2) }}, against {{ peers.lineup_skill[rival] | num(2) }} for {{ rival }}.
# - Compare ratings on the same games, and take the standard error of the difference.
# - A score that guided the model’s design is a little too kind to it.

# %% [markdown]
# ## Exercises

# %%
star = Subjects(results, player, team).leader
mate = classic.shared_possessions[star].drop(star).idxmax()

# %% language="prose" tags=["exercise"]
# **Sharing the credit.** In {{ season }}, {{ names[star] }} played most with {{ names[mate] }}. Under classic RAPM, which is known
# better: the sum of their net ratings, or the difference? Which of the two does a test within the season mostly examine?

# %% tags=["solution"]
pair = [star, mate]
block = classic.net_covariance.loc[pair, pair].values
sum_sd = np.sqrt(block.sum())
gap_sd = np.sqrt([1, -1] @ block @ [1, -1])

# %% language="prose" tags=["solution"]
# The sum has a standard deviation of {{ sum_sd | num(2) }} and the difference {{ gap_sd | num(2) }}. They shared {{ classic.shared_possessions.loc[star, mate] | plural("possession") }}, each of which
# speaks of the sum alone. Later games of the same season are much the same, so they mostly examine the sum again.

# %% language="prose" tags=["exercise"]
# **A free lunch?** A friend doubles every tuned rating of {{ season }}, adds 3, and claims a new metric. Where does {{ names[star] }} now stand, and what happens
# to the line-up skill?

# %% tags=["solution"]
new = 2 * tuned.table.net + 3
place = new.rank(ascending=False)[star]

# %% language="prose" tags=["solution"]
# At {{ new[star] | signed }}, and {{ place | ordinal }} of all who played, just as before. The skill does not move either. The fitted slope halves. The 3 cancels between
# two fives of rated players, and otherwise goes into the fitted level of the unrated. So this test cannot check a rating’s scale: that takes
# [intervals that are checked against results](trust.md).

# %% language="prose" tags=["exercise"]
# **How long to be sure?** Your new rating is truly 0.03 better than ours in line-up skill. Judging by our comparison with {{ rival }}, how many
# seasons would it take for that to be two standard errors?

# %% tags=["solution"]
one_season = lead_se * np.sqrt(peers.seasons[rival])
needed = (2 * one_season / 0.03) ** 2

# %% language="prose" tags=["solution"]
# The error of a difference was {{ lead_se | sig }} over {{ peers.seasons[rival] | plural("season") }}, or {{ one_season | sig }} for one. It falls with the square root of their number, so you would
# need about {{ needed | num }}. Two ratings that are much alike differ less by luck, and can be told apart sooner.

# %% language="prose" tags=["exercise"]
# **Open-ended.** Find the regular of {{ season }} whom tuned likes most compared with classic. What would you want to see next season before
# siding with either?

# %% tags=["solution"]
regulars = impact.regulars(classic.table).index
moves = (tuned.table.net - classic.table.net)[regulars]
who = moves.idxmax()
n = classic.table.possessions[who]
luck = np.sqrt(2 * classic.s2 / n)

# %% language="prose" tags=["solution"]
# It is {{ names[who] }}, by {{ moves[who] | num(1) }} points. Over another {{ n | plural("possession") }}, luck alone would give {{ their }} on-court margin a standard deviation of about
# {{ luck | num(1) }}, before any doubt about team-mates. One player’s season seldom settles it, which is why the test pools hundreds.
