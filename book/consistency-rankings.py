# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Who is the most consistent scorer?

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
    FEWEST_GAMES,
    MODEL_NAMES,
    RANKABLE_RELIABILITY,
    STATS,
    SURE,
    Observed,
    Subjects,
    charts,
    enough,
    fits,
    log_likelihood,
    pair_chances,
    post_claims,
    prose,
    require,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
they, them, their, themself = results.league.pronouns
require(results, fits.counts("pts", "classic"), fits.counts("pts", "tuned"), fits.OBSERVED)

# %%
season = results.label("counts")
names = results.roster("counts")["player"]
observed = Observed(results.stored(fits.OBSERVED))
classic, tuned = results.counts("pts", "classic"), results.counts("pts", "tuned")


def steadiest_first(stat, model):
    return results.consistency(stat, model).sort_values("inconsistency")


league = {model: steadiest_first("pts", model) for model in ("tuned", "classic")}
ranked = {model: table.dropna(subset="rank") for model, table in league.items()}

fewest_games = FEWEST_GAMES
averages = observed.summary("pts")["mean"]

wanted = Subjects(results, player, team).ranked
# Players with too few games are left out of a comparison, unless nobody else is left.
known = tuned.comparable.intersection(classic.comparable).intersection(wanted)
can_duel = len(known) > 1
ids = [each for each in wanted if each in known or not can_duel]
left_out = [names[each] for each in wanted if each not in ids]
featured = {model: table[table.index.isin(ids)] for model, table in league.items()}
steadiest, streakiest = featured["tuned"].iloc[0], featured["tuned"].iloc[-1]
chance_steadiest = (tuned.draws("inconsistency")[ids].idxmin(axis=1) == steadiest.name).mean()
rankable = tuned.rankable and can_duel
yardstick = (
    f"a typical player with {their} average" if tuned.pooled else f"a Poisson with {their} average"
)
AXES = {
    "tuned": f"Scatter ÷ typical for {their} average" if tuned.pooled else "Scatter ÷ a Poisson’s",
    "classic": "Variance beyond a Poisson’s",
}


def against_typical(ratio):
    gap = prose.pct(abs(ratio - 1))
    return "as widely as" if gap == "0%" else f"{gap} {'less' if ratio < 1 else 'more'} than"


# %% language="prose" tags=["answer"]
# {% if rankable %}{% if chance_steadiest < 0.5 %}**Too close to call.** {% endif %}Of the {{ ids | length }}
# scorers below, **{{ steadiest.player }}** looks the steadiest: {{ their }} scores scatter
# {{ against_typical(steadiest.inconsistency) }} those of {{ yardstick }}. The chance that {{ they }} truly leads this
# group is {{ chance_steadiest | chance }}.
# {% set first = ranked.tuned.iloc[0] %}{% if steadiest["rank"] > 1 %}{{ first.player }} heads{% else %}{{ they | title }} also heads{% endif %}
# all {{ ranked.tuned | length | num }} ranked players, but could belong as low as {{ first.rank_high | ordinal }}.
# {% elif tuned.pooled %}**These games cannot say.** Once we allow for how much each player scores, the
# differences in {{ season }} are too small beside their uncertainty to rank these scorers, so we give
# intervals and no places.
# {% else %}**A fair ranking needs a league**, to show what is typical, and these games cover
# {{ league.tuned | length | plural("player") }}. We can still measure scatter:
# {{ steadiest.player | possessive }} scatter is
# {{ steadiest.inconsistency | interval(steadiest.low, steadiest.high) }} times that of {{ yardstick }}.
# {% endif %}


# %%
def ranking(table, model, x_title):
    reference = 1 if model == "tuned" else None
    return charts.intervals(
        table,
        "player",
        "inconsistency",
        "low",
        "high",
        x_title=x_title,
        model=model,
        reference=reference,
    )


ORDER = "Steadiest at the top, with 95% intervals." if len(ids) > 1 else "With 95% intervals."
HEADINGS = {"tuned": "Tuned (recommended)", "classic": "Classic (the post’s measure)"}
leaders = list(dict.fromkeys(table["player"].iloc[0] for table in featured.values()))
if len(ids) == 1:
    finding = f"{prose.possessive(leaders[0])} scatter, measured two ways"
elif tuned.pooled and not rankable:
    finding = f"The intervals overlap too much to put these {len(ids)} in order"
elif len(leaders) == 1:
    finding = f"{leaders[0]} comes first of these {len(ids)} on both measures"
else:
    finding = f"{leaders[0]} comes first on our measure, {leaders[1]} on the post’s"
charts.figure(
    {HEADINGS[model]: ranking(table, model, AXES[model]) for model, table in featured.items()},
    title=finding,
    alt="Each scorer's inconsistency with its interval, steadiest first, under the tuned and the classic model.",
    note=f"Points, {season}. {ORDER}"
    + (f" Too little is known to compare {prose.names(left_out)}." if left_out else ""),
)

# %% [markdown] tags=["objectives"]
# - say what a measure of {term}`inconsistency` rewards, before trusting its ranking;
# - turn "A is steadier than B" into a probability;
# - read a {term}`rank interval`, and tell when a stat cannot be ranked;
# - work out when a team should want a streaky scorer.

# %% [markdown]
# ## The post's power rankings
#
# Two players can share an average and little else: one gives you the same every night, the other a
# feast or a famine. The *Binomial Basketball* newsletter {cite:p}`binomialbasketball` saw that the
# {term}`negative binomial` of [the previous chapter](scoring-nights.md) already measures the difference.
# The variance of a player's games has two parts,
#
# $$
# \operatorname{Var}(y_{pg}) = \underbrace{\mu_p}_{\text{Poisson}} + \underbrace{\mu_p^2 / \phi_p}_{\text{the rest}},
# $$
#
# and the post's "Inconsistency Power Rankings" sort players by the second. Their intervals cost
# nothing extra: compute the measure in every {term}`draw`, and see how it varies.

# %% tags=["show"]
star = ids[0]
# mu**2 / phi, once for each draw.
draws = classic.draws("inconsistency")
extra = draws[star]
low, high = extra.quantile([0.025, 0.975])

# %%
sd = np.sqrt(classic.draws("mean")[star] + extra).mean()
ends = featured["classic"].iloc[[0, -1]]
widths = ends["high"] - ends["low"]
relative_widths = (widths / ends["inconsistency"]).to_list()

# %% language="prose"
# For {{ names[star] }} that gives {{ extra.mean() | interval(low, high) }}, in squared points. It is
# not {{ their }} whole variance: with $\mu_p$ added back, the model puts the standard deviation of {{ their }} games at
# {{ sd | num(1) }} points.
# {% if ids | length > 1 %}
# The post noticed that its intervals widen towards the inconsistent end. They should, since the error in
# a variance grows with the variance. The interval is {{ widths.iloc[0] | sig }} wide for {{ ends.player.iloc[0] }}, first on this
# measure, and {{ widths.iloc[1] | sig }} for {{ ends.player.iloc[1] }}, who is last. As shares of their estimates, those widths are
# {{ relative_widths[0] | pct }} and {{ relative_widths[1] | pct }}.
# {% endif %}

# %% language="prose" magic_args="if can_duel"
# ## Is one player really steadier than another?
#
# It is tempting to look at whether two intervals overlap, but that test is too strict: both players
# would have to be at their extremes at once. The {term}`posterior` answers directly. Count the draws in
# which the first player is the steadier.

# %%
# %%if can_duel
if results.is_reference:
    pairs = post_claims(results)
else:
    order = list(featured["classic"].index)
    places = dict.fromkeys(
        [(0, len(order) - 1), (0, len(order) // 2), (0, 1), (len(order) - 2, len(order) - 1)]
    )
    pairs = pair_chances(results, [(order[i], order[j]) for i, j in places])
a, b = (names.index[names == pairs.at[0, side]][0] for side in ("first", "second"))

# %% tags=["show"]
# %%if can_duel
share = (draws[a] < draws[b]).mean()

# %% language="prose" magic_args="if can_duel"
# {{ names[a] }} is steadier than {{ names[b] }} in {{ share | pct }} of the {{ draws | length }} stored
# draws. The table smooths away the luck of which draws were kept, so it can differ by a few points. It covers
# {% if results.is_reference %}each comparison that the post made{% else %}pairs from the classic order{% endif %}.

# %%
# %%if can_duel
shown = pd.DataFrame({"First, second": pairs["first"] + ", " + pairs["second"]})
if results.is_reference:
    shown["The post"] = pairs["claim"]
charts.table(
    shown.join(pairs[["classic", "tuned"]].rename(columns=MODEL_NAMES)),
    {"Classic": prose.chance, "Tuned": prose.chance},
    title="The chance that the first player is the steadier scorer",
)
settled = (pairs["tuned"] - 0.5).abs().gt(SURE - 0.5).sum()
claimed = pairs[pairs["claim"] == "Steadier"] if results.is_reference else None
shifted = pairs.loc[(pairs["classic"] - pairs["tuned"]).abs().idxmax()]

# %% language="prose" magic_args="if can_duel"
# {% if results.is_reference %}Where the post calls one player the steadier, its own model gives
# {{ claimed.classic.min() | chance }} to {{ claimed.classic.max() | chance }}, and the tuned model
# {{ claimed.tuned.min() | chance }} to {{ claimed.tuned.max() | chance }}.
# {% if 0.7 < claimed.classic.min() < SURE %}These are good bets, but not the certainties that its wording suggests.{% endif %}
# {% else %}Call a comparison settled when one player's chance passes {{ SURE | pct }}: the tuned model
# settles {{ settled or "none" }} of {{ pairs | length | plural("comparison") }}.
# {% endif %}{% if abs(shifted.classic - shifted.tuned) > 0.1 %}The models differ most over {{ shifted["first"] }} and
# {{ shifted.second }}, {{ shifted.classic | chance }} against {{ shifted.tuned | chance }}, because they
# do not mean the same thing by "steady".{% endif %}

# %% [markdown]
# ## What else the measure rewards
#
# Before trusting a ranking, ask how a player could climb it without becoming any steadier. The post's
# has two ways up. The first is to **score less**: the measure has $\mu_p^2$ on top, so of two players with the
# same precision, the one who scores twice as much is four times as "inconsistent".

# %%
# %%if tuned.pooled
usual_games = league["classic"]["games"].median()
busier = {model: table[table["games"] >= usual_games] for model, table in league.items()}
volume = {
    model: table["mean"].rank().corr(table["inconsistency"].rank())
    for model, table in busier.items()
}
first_ten = averages[league["classic"].index[: min(10, len(averages) // 3)]]
charts.figure(
    {
        HEADINGS[model]: charts.scatter(
            table.assign(
                played=np.where(
                    table["games"] >= usual_games, f"{np.ceil(usual_games):.0f}+ games", "Fewer"
                )
            ),
            "mean",
            "inconsistency",
            label="player",
            by="played",
            x_title="Points a game",
            y_title=AXES[model],
            log_y=model == "classic",
        )
        for model in ("classic", "tuned")
        for table in [league[model].sort_values("games", ascending=False)]
    },
    title=f"On the post’s measure, the more a regular scores, the less consistent {they} looks"
    if volume["classic"] > 0.5
    else f"The post’s ranking has a correlation of {prose.num(volume['classic'], 2)} with scoring",
    alt=f"Every player's inconsistency against {their} scoring average, under each model, coloured by games played.",
    note=f"{season}. One dot a player; posterior means. The classic scale is logarithmic.",
)

# %% language="prose" magic_args="if tuned.pooled"
# Among the players with {{ np.ceil(usual_games) | plural("game") }} or more, the rank correlation between
# the classic measure and scoring average is {{ volume.classic | num(2) }}. The {{ first_ten | length }} players
# who head the post's ranking average {{ first_ten.mean() | num(1) }} points a game, in a league whose
# players average {{ averages.mean() | num(1) }}.

# %% language="prose"
# The second way is to **play more games**. The classic model does not pool $\phi_p$, so every player
# starts from a {term}`prior` that calls {{ them }} wild, and must argue {{ their }} way out. To isolate the effect,
# keep the top scorer's mix of good and bad nights, and change only the number of games.

# %%
top_scorer = classic.summary["mean"].idxmax()
own = observed.histogram("pts").loc[top_scorer]
level = classic.summary.at[top_scorer, "mean"]
phi = np.geomspace(0.02, 200, 300)
per_game = log_likelihood(own, level, phi) / own.sum()


def inconsistency_after(games):
    # The prior is Gamma(2, 2), on a grid even in log phi.
    log_weight = games * per_game + 2 * np.log(phi) - 2 * phi
    return np.average(level**2 / phi, weights=np.exp(log_weight - log_weight.max()))


tuned_width = tuned.summary["high"] - tuned.summary["low"]
is_rare = tuned.summary["games"] <= 5
rare_width, usual_width = tuned_width[is_rare].median(), tuned_width[~is_rare].median()
rare = tuned.summary["inconsistency"][is_rare]
stays_typical = tuned.pooled and rare_width > usual_width and (rare - 1).abs().median() < 0.1
by_games = pd.Series({games: inconsistency_after(games) for games in (5, 20, 80)})

# %% language="prose"
# {{ names[top_scorer] | possessive }} "inconsistency" would be {{ by_games[5] | sig }} after 5 games,
# {{ by_games[20] | sig }} after 20 and {{ by_games[80] | sig }} after 80.
# {% if by_games[5] > 1.2 * by_games[80] %}Nothing about {{ their }} play has changed, yet an injury
# would cost {{ them }} places.{% else %}More games do little for {{ them }}, because {{ their }} scatter is about as wide
# as the prior expects, or wider. But a steady high scorer is penalised for every game that {{ they }} misses.{% endif %}
#
# The {term}`tuned` model is built to close both routes. Given a league, it learns how much scatter is typical at
# each scoring level, and reports a player's scatter as a multiple of that: 1 is typical,
# and 0.9 is a tenth less.{% if tuned.pooled %} Among the same busier players, its rank correlation with scoring is {{ volume.tuned | num(2) }}, where the classic measure’s was
# {{ volume.classic | num(2) }}.{% endif %}{% if stays_typical %} A player with few games stays near typical, with a wider interval. For five games or fewer,
# the median estimate is {{ rare.median() | num(2) }} and the median interval is {{ rare_width | num(2) }} from end to end, against {{ usual_width | num(2) }} for the rest.{% endif %}
# This is the ranking that we recommend; [the next chapter](better-counts.md) builds the model.

# %% language="prose" magic_args="if tuned.rankable"
# ## The whole league
#
# A rank is an estimate too {cite:p}`goldstein1996`. Rank all the players in each draw, and the middle
# 95% of one player's ranks is {{ their }} rank interval. {% if ranked.tuned | length < league.tuned | length %}We rank the {{ ranked.tuned | length | num }} players with at least
# {{ fewest_games }} games and as many points. The other {{ (league.tuned | length - ranked.tuned | length) | num }} have an estimate and an interval, but a
# place would mostly repeat the prior.{% endif %}

# %%
# %%if tuned.rankable
everyone = ranked["tuned"]
steadier, streakier = (everyone["high"] < 1).sum(), (everyone["low"] > 1).sum()
rank_width = (everyone["rank_high"] - everyone["rank_low"] + 1).median()
charts.figure(
    {
        HEADINGS[model]: charts.scatter(
            table,
            "rank",
            "inconsistency",
            "low",
            "high",
            label="player",
            model=model,
            x_title="Rank (1 is steadiest)",
            y_title=AXES[model],
            log_y=model == "classic",
            x_domain=(0, len(table) + 1),
            y_domain=(table["inconsistency"].min() / 3, table["high"].max())
            if model == "classic"
            else None,
        )
        for model, table in ranked.items()
        if len(table)
    },
    title=f"For their volume, {steadier + streakier or 'none'} of {len(everyone):,} players {'are' if steadier + streakier > 1 else 'is'} clearly steadier or streakier than typical",
    alt="Every player's inconsistency and its interval, in rank order, under each model.",
    note=f"Points, {season}, with 95% intervals. “Clearly” means that the tuned interval excludes 1. The classic scale is logarithmic.",
)

# %% language="prose" magic_args="if tuned.rankable"
# {% if steadier and streakier %}Of the {{ steadier + streakier }} who stand out, {{ steadier }} {{ "is" if steadier == 1 else "are" }} on the steady side and {{ streakier }} on the streaky side.
# {% endif %}A typical rank interval covers {{ rank_width | num }} of the
# {{ everyone | length | num }} places{% if rank_width > (everyone | length) / 2 %}, so the order in the
# middle means very little{% endif %}. Here are the two ends; the [league tables](league-tables.html?table=pts&season={{ season | urlencode }}) have everyone.

# %%
# %%if tuned.rankable
at_each_end = min(5, len(everyone) // 2)
extremes = pd.concat([everyone.head(at_each_end), everyone.tail(at_each_end)])
charts.table(
    pd.DataFrame(
        {
            "Player": extremes["player"],
            "Points": averages[extremes.index],
            "Scatter": extremes["inconsistency"],
            "Rank": [
                f"{row.rank:,.0f} ({row.rank_low:,.0f}–{row.rank_high:,.0f})"
                for row in extremes.itertuples()
            ],
        }
    ).reset_index(drop=True),
    {"Scatter": 2, "Points": 1},
    title=f"The {at_each_end} steadiest and {at_each_end} streakiest scorers for their volume, with 95% rank intervals",
)

from_threes = None
if results.has(fits.counts("fg3m", "tuned")) and len(everyone) >= 50:
    made = {stat: observed.summary(stat).eval("games * mean") for stat in ("fg3m", "pts")}
    tenths = everyone.index[: len(everyone) // 10], everyone.index[-(len(everyone) // 10) :]
    from_threes = [3 * made["fg3m"][tenth].sum() / made["pts"][tenth].sum() for tenth in tenths]

# %% language="prose" magic_args="if tuned.rankable"
# {% if from_threes and from_threes[1] > from_threes[0] + 0.1 %}Some of this is style of play.
# The steadiest tenth get {{ from_threes[0] | pct }} of their points from threes and the streakiest tenth
# {{ from_threes[1] | pct }}: rarer, bigger baskets scatter more.
#
# {% endif %}Read the table as a description of one season. A player whose role changed halfway through
# looks streaky, however steady {{ they }} was in each role. [The next chapter](better-counts.md) separates
# minutes from play, and asks whether consistency carries over to other games.

# %% [markdown]
# ## Free throws, turnovers and the rest
#
# Nothing in either model is special to points, and the post's follow-up tried other counts. It found
# steals too noisy to rank. Check that for every stat, because a program will sort any column, whether or
# not the differences are real.


# %%
def verdict(stat, model):
    name = fits.counts(stat, model)
    if not results.has(name):
        return (
            "did not converge"
            if results.manifest["fits"].get(str(name), {}).get("unconverged")
            else "not fitted"
        )
    fit = results.counts(stat, model)
    return "can be ranked" if fit.rankable else "cannot be ranked"


stats = [stat for stat in STATS if verdict(stat, "tuned") != "not fitted"]
has_other_stats = enough(
    stats != ["pts"], "These game logs hold points alone, so there is no other stat to rank."
)

# %%
# %%if has_other_stats
verdicts = pd.Series({stat: verdict(stat, "tuned") for stat in stats})

least_signal = prose.pct(RANKABLE_RELIABILITY)
unrankable, failed = (
    [STATS[stat] for stat in stats if verdicts[stat] == words]
    for words in ("cannot be ranked", "did not converge")
)

# %%
# %%if has_other_stats and tuned.pooled
signal = {
    stat: results.counts(stat).reliability
    for stat in stats
    if results.has(fits.counts(stat, "tuned"))
}
graded = pd.DataFrame({"Signal": pd.Series(signal), "Verdict": verdicts.str.capitalize()})
graded.loc[(graded["Signal"] < 0.5) & (verdicts == "can be ranked"), "Verdict"] = "Only roughly"
charts.table(
    graded.sort_values("Signal", ascending=False)
    .rename(lambda stat: STATS[stat].capitalize())
    .rename_axis("Stat"),
    {"Signal": prose.pct},
    title=f"Which stats can be ranked for consistency in {season}?",
)

# %% language="prose" magic_args="if has_other_stats"
# {% if not tuned.pooled %}With so few players, no stat can be ranked against what is typical.
# {% else %}"Signal" is the share of the true differences between regulars, measured by variance, that
# their games reveal. Under 50% we call a ranking rough, and under {{ least_signal }}, or before anyone has {{ fewest_games }} games, we offer none.
# {% if unrankable %}So **consistency in {{ unrankable | names }} cannot be ranked** on these games. The
# model still forecasts those counts; it just gives no ranks, and calls no player steadier than another.{% endif %}
# {% endif %}{% if failed %}The sampler did not converge for {{ failed | names }}, so we show no tuned result.
# {% endif %}

# %%
# %%if has_other_stats
for stat in [stat for stat in ("fta", "tov") if stat in stats]:
    tables = {
        model: steadiest_first(stat, model).loc[lambda table: table.index.isin(ids)]
        for model in HEADINGS
        if results.has(fits.counts(stat, model))
    }
    tables = {model: table for model, table in tables.items() if len(table)}
    if not tables:
        continue
    in_order = verdicts[stat] == "can be ranked"
    tables = {model: t if in_order else t.sort_values("player") for model, t in tables.items()}
    if in_order and "tuned" in tables:
        apart = ((tables["tuned"]["high"] < 1) | (tables["tuned"]["low"] > 1)).sum()
        finding = f"{apart or 'none'} of these {len(tables['tuned'])} clearly {'differs' if apart < 2 else 'differ'} from typical"
    elif verdicts[stat] == "did not converge":
        finding = "the tuned fit did not converge"
    else:
        finding = (
            "the tuned model cannot tell players apart"
            if tuned.pooled
            else "there is no league to rank against"
        )
    absent = [
        f" The {model} fit: {verdict(stat, model)}."
        for model in HEADINGS
        if not results.has(fits.counts(stat, model))
    ]
    charts.figure(
        {HEADINGS[model]: ranking(table, model, AXES[model]) for model, table in tables.items()},
        title=f"In {STATS[stat]}, {finding}",
        alt=f"The same scorers' inconsistency in {STATS[stat]}, with intervals.",
        note=f"{season}. {ORDER if in_order else 'By name, with 95% intervals.'}" + "".join(absent),
    )

# %% [markdown]
# ## Is inconsistency a fault?
#
# The post poses a choice. One player scores 30 every night and another alternates 60 and 0.
# The second is more fun to watch, but whom would you rather have?
#
# In a toy model, each of the scorer's points adds one to the final margin, and everything else in the game is
# normal noise, with a standard deviation that we assume to be 12 points.


# %% tags=["show"]
# A night is `swing` above average,
# or `swing` below it, equally often.
def chance_to_win(margin, swing):
    good = ndtr((margin + swing) / 12)
    bad = ndtr((margin - swing) / 12)
    return (good + bad) / 2


# %%
margins = np.linspace(-20, 20, 41)
wins = pd.concat(
    pd.DataFrame({"margin": margins, "chance": chance_to_win(margins, swing), "scorer": words})
    for words, swing in [("Always 30", 0), ("60 or 0", 30)]
)
charts.figure(
    charts.lines(
        wins,
        "margin",
        "chance",
        by="scorer",
        x_title="The team’s expected margin (points)",
        y_title="Chance of winning",
        y_format="~%",
        y_domain=(0, 1),
    ),
    title="Favourites should want the steady scorer, and underdogs the streaky one",
    alt="The chance of winning against expected margin. The steady scorer's curve is steep; the streaky one's stays near a half. They cross at an even game.",
    note="A toy model, not fitted to any season.",
)
own_sd = tuned.summary.at[top_scorer, "sd"]
a_fifth_more = np.abs(chance_to_win(margins, 1.2 * own_sd) - chance_to_win(margins, own_sd)).max()

# %% language="prose"
# A team expected to win by 8 wins {{ chance_to_win(8, 0) | pct }} of the time with the steady scorer
# and {{ chance_to_win(8, 30) | pct }} with the streaky one. For a team expected to lose by 8, the
# figures are {{ chance_to_win(-8, 0) | pct }} and {{ chance_to_win(-8, 30) | pct }}. Scatter pulls every
# game towards a coin toss, which is a fault only if you were ahead.
#
# Players differ far less than these two. For {{ names[top_scorer] }}, a night's standard
# deviation is near {{ own_sd | num(1) }} points, and making {{ them }} a fifth streakier would change the toy's
# chance of winning by at most {{ (100 * a_fifth_more) | num(1) }} percentage points. It would be
# less if team-mates took the shots that {{ they }} does not.

# %% language="prose" tags=["summary"]
# - The post's measure, $\mu_p^2 / \phi_p$, grows with scoring and shrinks with games played. Compare
#   each player with others of {{ their }} volume instead.
# - "Steadier than" is a probability and a rank is an interval. Both come from counting draws.
# - {% if rankable %}Of our {{ ids | length }} scorers, {{ steadiest.player }} looks the steadiest for
#   {{ their }} volume and {{ streakiest.player }} the streakiest; the chance that those two are in the right
#   order is {{ tuned.chance_steadier(steadiest.name, streakiest.name) | chance }}.{% else %}These games
#   do not support a ranking of scorers for their volume.{% endif %}
# - Inconsistency hurts a favourite and helps an underdog.

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **Three rankings (pencil).** By the classic model {{ names[star] }} has a mean of {{ classic.summary["mean"][star] | num(1) }} and a
# precision of {{ classic.summary["phi"][star] | num(1) }}. A reserve has 5 and 1.
# Who is steadier by the post's measure? By standard deviation over mean? By variance over mean?

# %% tags=["solution"]
who = [names[star], "The reserve"]
given = classic.summary[["mean", "phi"]]
m, p = given.loc[star].round(1)
mu = pd.Series([m, 5], who)
beyond = mu**2 / [p, 1]
var = mu + beyond
two = beyond.to_frame("μ² / φ")
two["S.d. / mean"] = var**0.5 / mu
two["Var. / mean"] = var / mu
charts.table(two, {"S.d. / mean": 2})

# %% language="prose" tags=["solution"]
# {% set winners = two.idxmin() | list %}{{ winners[0] }} is the steadier by the post's measure,
# {{ winners[1] | replace("The reserve", "the reserve") }} by the second and {{ winners[2] | replace("The reserve", "the reserve") }} by the third. Each measure builds in a guess about how
# scatter should grow with the average, which is why the tuned model learns that from the league.

# %%
low, high = tuned.summary.loc[star, ["low", "high"]].astype(float).round(2)
shift = min(0.1, round(0.8 * (high - low), 2))

# %% language="prose" tags=["exercise"]
# **Overlapping intervals (pencil).** {{ names[star] | possessive }} tuned inconsistency has a 95% interval of
# {{ low | num(2) }} to {{ high | num(2) }}. A rival's runs from {{ (low + shift) | num(2) }} to {{ (high + shift) | num(2) }}, so the
# two overlap. Treating both posteriors as normal and independent, what is the chance that {{ names[star] }} is the
# steadier? How far apart must the estimates be for a 97.5% chance?

# %% tags=["solution"]
each_sd = (high - low) / (2 * 1.96)
gap_sd = np.sqrt(2) * each_sd
in_order = ndtr(shift / gap_sd)

# %% language="prose" tags=["solution"]
# Each has a standard deviation of {{ each_sd | sig }}, and their difference $\sqrt{2}$ times that, or {{ gap_sd | sig }}.
# The centres are {{ shift | num(2) }} apart, so the chance is {{ in_order | chance }}. A gap of {{ (1.96 * gap_sd) | num(2) }} would give
# 97.5%, though the intervals overlap until it reaches {{ (high - low) | num(2) }}.

# %% language="prose" tags=["exercise"]
# {% if len(ids) > 1 %}**The chance of being steadiest (code).** `ids` are the scorers in the first chart. Find each
# one's chance of being the steadiest of the group, and of being the streakiest. Why can this not be read from the
# intervals alone?{% else %}**More than twos and threes? (code).** Scoring in twos and threes makes the variance about
# twice a Poisson's, even for a player whose rate never changes. What is the chance that {{ names[star] }}
# scatters more than that?{% endif %}

# %% tags=["solution"]
# %%if len(ids) > 1
group = tuned.draws("inconsistency")
group = group[featured["tuned"].index]
places = group.rank(1, method="first")
best = (places == 1).mean()
worst = (places == len(ids)).mean()
chances = best.to_frame("Steadiest")
chances["Streakiest"] = worst
chances = chances.rename(names)
charts.table(
    chances.rename_axis("Player"),
    dict.fromkeys(chances, prose.pct),
    f"Shares of {len(group)} draws",
)

# %% tags=["solution"]
# %%if len(ids) == 1
ratio = tuned.draws("inconsistency")
above = (ratio[star] ** 2 > 2).mean()

# %% language="prose" tags=["solution"]
# {% if len(ids) > 1 %}Coming first means beating all the others in the same draw, so it depends on every rival at once. A
# wide interval helps at both ends: a player about whom little is known has some chance of either.
# {%- else %}Square each draw to compare variances, and count those above 2. They are {{ above | pct }} of the
# {{ ratio | length }} draws. The 2 is rough: it is higher for a player who lives on threes.{% endif %}

# %% language="prose" tags=["exercise"]
# **What would a coach ask? (open).** A coach may care less about scatter than about a floor: the score
# that a player reaches on nine nights in ten. Find it for
# {{ "the same scorers" if len(ids) > 1 else names[star] }} from `tuned.pmf`, or try a measure of your own. Is it a measure of consistency?

# %% tags=["solution"]
below = tuned.pmf.cumsum(axis=1)
floor = (below > 0.1).idxmax(axis=1)
forecast = tuned.summary["forecast"]
floors = names[ids].to_frame("Player")
floors["Forecast"] = forecast
floors["Floor"] = floor
floors = floors.sort_values(
    ["Floor", "Forecast"],
    ascending=False,
    ignore_index=True,
)
charts.table(floors, {"Forecast": 1})

# %% language="prose" tags=["solution"]
# {{ floors.Player[0] | possessive }} floor is {{ floors.Floor[0] | plural("point") }}{% if len(ids) > 1 %}, and none
# is higher{% endif %}.
# A floor rises with the average and falls with the scatter, so it mixes being good with being steady.
# That may be just what a coach wants, but it answers a different question from this chapter's.
