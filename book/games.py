# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Who wins tonight?

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import numpy as np
import pandas as pd
from scipy.special import ndtr
from scipy.stats import binom, norm

import hoopbook
from hoopbook.report import (
    Subjects,
    available,
    charts,
    fits,
    forecasts,
    game_scoreboards,
    prose,
    require,
    shipped_scoreboards,
)

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
require(results, fits.rapm("tuned"), fits.ROTATIONS)

# %%
season, pronouns = results.label("rapm"), results.league.pronouns
subjects = Subjects(results, player, team)
model, table = results.team_ratings(), results.team()
home = subjects.lineup_team if subjects.lineup_team in table.index else table.index[0]
away = table.index.drop(home)[0]
hosts = table.loc[home]
clubs = {code: name if name == code else f"the {name}" for code, name in table["name"].items()}
rotation = results.rotation(home)
star = rotation.loc[model.regulars(home)].points.idxmax()
star_name = rotation.player[star]
game = results.game(home, away).iloc[0]

# %% language="prose" tags=["answer"]
# Nobody knows, but we can say how likely it is. At home to {{ clubs[away] }}, with each side’s regulars from the end of our {{ season }} data,
# {{ clubs[home] }} would win with a chance of **{{ game.chance | chance }}**. Their expected margin is {{ game.margin | signed }} points, and 19 nights in 20 would finish
# between **{{ game.low | signed(0) }} and {{ game.high | signed(0) }}**. Most of that range is luck, which no better rating could remove.

# %%
margins = np.linspace(game.margin - 3.5 * game.sd, game.margin + 3.5 * game.sd, 71)
sides = {f"{away} win": margins[margins < 0], f"{home} win": margins[margins > 0]}
curve = pd.concat(
    pd.DataFrame({"margin": np.sort([0, *part]), "winner": winner, "floor": 0})
    for winner, part in sides.items()
).assign(chance=lambda rows: norm.pdf(rows.margin, game.margin, game.sd))
charts.figure(
    charts.lines(
        curve,
        "margin",
        "chance",
        "floor",
        "chance",
        by="winner",
        x_title=f"Final margin for {home} (points)",
        y_title="Chance for each point of margin",
        y_format="~%",
    ),
    title=f"The chance of a home win is the area right of zero: {prose.chance(game.chance)}",
    alt="A bell curve of the final margin, split at zero into the two teams' wins.",
    note=f"{season}: {clubs[home]} at home to {clubs[away]}. The curve is a smooth stand-in: real games cannot end level.",
)

# %% [markdown] tags=["objectives"]
# - add players’ ratings up to a team’s, in points and in wins, with an interval;
# - put an interval on a trade;
# - turn a margin into a chance, and check such chances with a {term}`calibration` curve;
# - explain why the chance of a whole stat line is not a product of separate chances.

# %% language="prose"
# ## From players to a team
#
# A [line-up](lineup.md) counts five players once each. A team counts every player for the share of the game that {{ pronouns.subject }} plays.
# Games here have about {{ model.pace | num }} possessions at each end, which is the pace, and ratings are per 100, so player $p$’s weight is
#
# $$
# c_p = \frac{\text{minutes}_p}{ {{ model.game_minutes | num }} } \times \frac{\text{pace}}{100}.
# $$
#
# The minutes are those of the team’s average game, so missed games count as zeros, and recent games count for more. A player belongs to the last team that
# {{ pronouns.subject }} played for: after a trade, that is the new one.

# %%
charts.table(
    rotation.loc[model.regulars(home), ["player", "minutes", "net", "points"]]
    .set_axis(["Player", "Minutes", "Net rating", "Points a game"], axis="columns")
    .set_index("Player"),
    {"Minutes": 0, "Net rating": prose.signed, "Points a game": prose.signed},
    title=f"{star_name} adds the most among the regulars of {clubs[home]}",
)

# %% [markdown]
# Take away the weights of the league’s average team, so that zero means average. The rest is the arithmetic of a line-up: the rating is
# $c^\top \hat\beta$ and its variance is $c^\top \Sigma c$, with the {term}`tuned` model’s net ratings and their whole {term}`covariance`.

# %% tags=["show"]
c = model.weights(rotation.minutes)
c = c - model.average_team
points = c @ model.net
sd = np.sqrt(c @ model.covariance @ c)
assert np.isclose(sd, hosts.sd)

# %% language="prose"
# That gives {{ points | interval(hosts.low, hosts.high, sign=True) }} points a game. The standard deviation is {{ sd | num(1) }}, and would be
# {{ hosts.sd_independent | num(1) }} if we ignored the covariances.{% if sd < hosts.sd_independent %} We know a team better than its parts suggest, because credit wrongly given to one
# player was mostly taken from a team-mate.{% endif %}
#
# Points become wins through the opponents. Against each one, the chance of winning is $\Phi(\text{gap in ratings} / \sigma_g)$, where $\sigma_g$, here
# {{ model.noise_sd | num }} points, is the luck in one game’s margin. We average those chances and multiply by {{ model.season_games | plural("game") }}.
# One team’s win is another’s loss, so the league’s wins add up by themselves.

# %%
shown = table[(np.arange(len(table)) < 30) | (table.index == home)].reset_index()
charts.figure(
    charts.intervals(
        shown,
        "team",
        "wins",
        "wins_low",
        "wins_high",
        x_title=f"Expected wins in {model.season_games} games",
        model="tuned",
        highlight=[home],
        reference=model.season_games / 2,
    ),
    title=f"The highest rating, about {prose.num(table.wins.iloc[0])} wins, goes to {clubs[table.index[0]]}",
    alt="Teams' expected wins with 95% intervals, best first.",
    note=f"{season}, with each team’s latest players and minutes. 95% intervals for the expected wins; a real record adds luck.",
)

# %%
theirs = results.rotation(away)
partner = (theirs.points[model.regulars(away)] - rotation.points[star]).abs().idxmin()
partner_name = theirs.player[partner]

# %% language="prose"
# ## A trade is a difference
#
# Suppose that {{ star_name }} went to {{ clubs[away] }} for {{ partner_name }}, the regular there who adds the most similar amount. Each brings
# {{ pronouns.possessive }} minutes along, and everyone on the team then gains or loses the same amount until the court is full again. The gain is one more weighted sum, with weights
# $c_\text{after} - c_\text{before}$.

# %% tags=["show"]
trade = results.trade(home, away, star, partner)

# %%
gain = trade.loc[home]
clear = gain.low > 0 or gain.high < 0
charts.figure(
    charts.intervals(
        trade,
        "name",
        "wins",
        "wins_low",
        "wins_high",
        x_title=f"Wins gained in {model.season_games} games",
        model="tuned",
        reference=0,
    ),
    title=f"The trade would {'help' if gain.points > 0 else 'hurt'} {clubs[home]}"
    if clear
    else "The data cannot say for sure who would win this trade",
    alt="Each team's change in expected wins from the trade, with 95% intervals.",
    note=f"{season}. {star_name} for {partner_name}. 95% intervals.",
)

# %% language="prose"
# The rating of {{ clubs[home] }} would change by {{ gain.points | interval(gain.low, gain.high, sign=True) }} points a game, and the chance that they improve is {{ gain.chance_better | chance }}.
# The players who stay nearly cancel, errors and all, so the gain’s standard deviation of {{ gain.sd | num(1) }} is mostly doubt about the two who move. It cannot be had from
# the team’s intervals before and after, which are not independent. The interval assumes that each player is as good in the new role as in the old, and knows nothing of fit, health or contracts.
# [Try a trade of your own](teams.md).
#
# ## Tonight’s game
#
# For one game we know who is playing, though not for how long. So we start from each player’s minutes *when {{ pronouns.subject }} plays*, widen the gaps between
# starters and reserves (who get many of theirs after a game is decided), and again fill the court. With $c$ now the home side’s weights less the visitors’, and $h$ the home edge,
#
# $$
# \text{margin} \sim \mathcal{N}\big(h + c^\top \hat\beta,\; \underbrace{c^\top \Sigma c}_{\text{doubt}} + \underbrace{\sigma_g^2}_{\text{luck}}\big).
# $$

# %% tags=["show"]
c = model.tonight(model.regulars(home))
c -= model.tonight(model.regulars(away))
margin = model.home_edge + c @ model.net
doubt = c @ model.covariance @ c
luck = model.noise_sd**2
chance = ndtr(margin / np.sqrt(doubt + luck))
assert np.isclose(chance, game.chance)

# %% language="prose"
# The home edge is {{ model.home_edge | num(1) }} points and the players account for {{ (margin - model.home_edge) | signed }}. Doubt is {{ doubt | sig }} and luck {{ luck | sig }}, or
# {{ (luck / (doubt + luck)) | pct }} of the variance. With every rating known exactly, a team that is five points better on the night would still lose {{ ndtr(-5 / model.noise_sd) | pct }} of its games.
# [Pick another game](game.md) to see how little the range changes.
#
# ## Do the chances come true?
#
# No single game can show that a chance was wrong, but many can. We fit everything on the first half of a season and forecast each game of the second, knowing only the teams, the
# court and who played. Then we group the forecasts by their chance. If they are calibrated, home sides given about 70% win about 70% of the time.

# %%
shipped = shipped_scoreboards()
checks = {}
if available(results, fits.GAMES_HOLDOUT):
    checks[season] = game_scoreboards([results.stored(fits.GAMES_HOLDOUT)])
if "games" in shipped:
    checks["Several NBA seasons"] = shipped

# %%
# %%if checks
forecasts.game_calibration({label: board["game_calibration"] for label, board in checks.items()})

# %% language="prose" magic_args="if checks"
# Calibration is not enough, since always quoting the league’s rate of home wins would be calibrated too. The *log loss* also rewards being decisive: it is the average of
# minus the logarithm of the chance given to the winner. Lower is better, and tossing a coin scores 0.693.

# %%
# %%if checks
largest = list(checks)[-1]
scores = checks[largest]["games"].set_index("model")
tonight = scores.loc["tonight"]
# Differences of the printed figures, so that a reader's subtraction agrees.
printed = scores.log_loss.round(3)
charts.table(
    scores[["label", "log_loss", "rmse"]]
    .set_axis(["What the forecast knows", "Log loss", "Typical miss (points)"], axis="columns")
    .set_index("What the forecast knows"),
    {"Log loss": 3, "Typical miss (points)": 1},
    title=f"{largest}: the best forecast uses “{scores.label[scores.log_loss.idxmin()].lower()}”",
)

# %% language="prose" magic_args="if checks"
# Over these {{ tonight.games | plural("game") }}, going from teams’ earlier margins to players’ ratings changes the log loss by {{ (printed.rotation - printed.margins) | signed(3) }},
# and knowing who plays changes it by a further {{ (printed.tonight - printed.rotation) | signed(3) }}. The 80% ranges for the margin held {{ tonight.coverage_80 | pct }} of
# the results. “Who played” is read from the record afterwards, so it is a little more than is known at tip-off.

# %% [markdown]
# ## Whole stat lines

# %%
STATS = ["pts", "reb", "ast"]
has_lines = available(results, fits.LINES, *(fits.counts(stat, "tuned") for stat in STATS))

# %%
# %%if has_lines
pmfs = {stat: results.counts(stat).pmf for stat in STATS}
means = pd.DataFrame({stat: pmf @ pmf.columns for stat, pmf in pmfs.items()}).dropna()
chosen = [each for each in subjects.chosen["counts"] if each in means.index]
who = chosen[0] if chosen else means.prod(axis=1).idxmax()
who_name = results.roster("counts").player[who]
line = {stat: int(means.at[who, stat]) + 1 for stat in STATS}
parts = [results.chance_of_at_least(who, n, stat).chance.item() for stat, n in line.items()]
loadings = results.stored(fits.LINES)["loadings"].loc[who]
whole = results.chance_of_line(who, **line).iloc[0]

# %% language="prose" magic_args="if has_lines"
# The same lesson, that parts move together, holds within one player’s night. Going by {{ results.label("counts") }}, our [count model](better-counts.md) gives {{ who_name }} these chances:
# {{ parts[0] | chance }} for at least {{ line["pts"] | plural("point") }}, {{ parts[1] | chance }} for {{ line["reb"] | plural("rebound") }} and {{ parts[2] | chance }} for {{ line["ast"] | plural("assist") }}.
# Their product is {{ whole.chance_independent | chance }}. But a long night on the floor raises all three, and foul trouble or a rout lowers all three.
#
# A *copula* ties the three forecasts together without changing any of them. Draw one standard normal $z$ for the night. Give each stat $s$ a normal score that is partly $z$ and partly
# its own noise $e_s$,
#
# $$
# x_s = a_s z + \sqrt{1 - a_s^2}\; e_s,
# $$
#
# and read the count off that stat’s forecast at the percentile $\Phi(x_s)$. Each $x_s$ is still standard normal, so each stat alone is as it was, while two scores have correlation $a_s a_t$.
# The *loading* $a_s$ is larger when a player’s minutes vary more, and when {{ pronouns.subject }} collects more of that stat. Here the loadings are {{ loadings["pts"] | num(2) }} for points,
# {{ loadings["reb"] | num(2) }} for rebounds and {{ loadings["ast"] | num(2) }} for assists.

# %% tags=["show"]
# %%if has_lines
rng = np.random.default_rng(1)
z = rng.normal(size=100_000)
reached = True
for stat, count in line.items():
    a = loadings[stat]
    x = rng.normal(a * z, np.sqrt(1 - a**2))
    cdf = pmfs[stat].loc[who].cumsum()
    reached &= cdf.searchsorted(ndtr(x)) >= count

# %% language="prose" magic_args="if has_lines"
# The whole line came up on {{ reached.mean() | pct(1) }} of these simulated nights. The library needs no simulation: given $z$ the stats are independent, so it multiplies
# their chances at each $z$ and averages over $z$, which gives {{ whole.chance | pct(1) }}{% if 10 in (line["reb"], line["ast"]) %} with the adjustment below{% endif %}.
#
# One thing in real games escapes the copula: players chase triple-doubles. In the NBA, ten rebounds with ten assists is commoner than it allows, though nine with nine and eleven with eleven
# are not. So the library turns some ninth assists into tenths on nights of ten rebounds, takes as many back on other nights, and does the same for rebounds.

# %%
# %%if has_lines and "lines" in shipped
forecasts.line_ratios(shipped["lines"])

# %% language="prose" tags=["summary"]
# - A team, a trade and a game are all weighted sums of the same ratings, each with variance $c^\top \Sigma c$.
# - We rate {{ clubs[home] }} at {{ hosts.points | interval(hosts.low, hosts.high, sign=True) }} points a game, or {{ hosts.wins | num }} wins ({{ hosts.wins_low | num }} to {{ hosts.wins_high | num }}).
# - One game is mostly luck: its margin has a standard deviation of about {{ game.sd | num }} points. Judge chances by calibration and log loss over many games.
# - A player’s stats rise and fall together, so multiplying their chances understates a whole line.
# - These forecasts describe uncertainty. They know nothing of injuries, rest or news, and are not betting advice.

# %% [markdown]
# ## Exercises

# %% language="prose" tags=["exercise"]
# **A night off.** Forecast the game above with {{ star_name }} out and the rest of the rotation available. How far does the chance move from that with the whole rotation?

# %% tags=["solution"]
squad = rotation.index
full = results.game(home, away, squad).iloc[0]
short = results.game(home, away, squad.drop(star)).iloc[0] if len(squad) > 5 else None

# %% language="prose" tags=["solution"]
# {% if short is none %}This team’s rotation has only five players, so nobody could take those minutes and no forecast can be made.{% else %}Pass the players as `home_players`. The margin goes from {{ full.margin | signed }} to {{ short.margin | signed }}, and the chance from {{ full.chance | chance }} to {{ short.chance | chance }}.
# The move depends on who takes the minutes as well as on the rating of the player who leaves them.{% endif %}

# %% language="prose" tags=["exercise"]
# **Wins and records.** We expect {{ clubs[home] }} to win {{ hosts.wins | num }} games. Give a 95% range for the record that they would really finish with. Why does it differ from the
# interval in the chart?

# %% tags=["solution"]
share = hosts.wins / model.season_games
from_doubt = (hosts.wins_high - hosts.wins_low) / (2 * 1.96)
from_luck = binom.std(model.season_games, share)
reach = 1.96 * np.hypot(from_doubt, from_luck)

# %% language="prose" tags=["solution"]
# The chart’s interval is doubt about their level, a standard deviation of {{ from_doubt | num(1) }} wins. A season adds luck, roughly that of {{ model.season_games | num }} tosses of a coin that wins
# {{ share | pct }} of the time: {{ from_luck | num(1) }} wins. Variances add, so the range is about {{ max(hosts.wins - reach, 0) | num }} to {{ min(hosts.wins + reach, model.season_games) | num }} wins,
# and that is before any injury or trade.

# %% language="prose" tags=["exercise"]
# **Best of seven.** What is the chance that {{ clubs[home] }} would beat {{ clubs[away] }} in a series of seven on a neutral court? Why is it wrong to treat the games as independent, each with the one-game chance?

# %% tags=["solution"]
one = results.game(home, away, neutral=True).iloc[0]
gaps = norm.ppf(np.linspace(0.0005, 0.9995, 1000), one.margin, one.rating_sd)
series = binom.sf(3, 7, ndtr(gaps / model.noise_sd)).mean()
naive = binom.sf(3, 7, one.chance)

# %% language="prose" tags=["solution"]
# Luck is drawn afresh each night, but an error in the ratings lasts all series. So find the chance of four wins in seven for each plausible gap between the teams, and average those:
# {{ series | pct(1) }}. Independent games at {{ one.chance | pct(1) }} each give {{ naive | pct(1) }}, which lies further from even because it lets the doubt average out as luck does.

# %% [markdown] tags=["exercise"]
# **Open-ended.** Which kind of player’s double-double is understated most by independence? Compare the players with the most minutes a game and those with the fewest, and
# explain what you find.

# %% tags=["solution"]
# %%if has_lines
roster = results.roster("counts").loc[means.index]
by_time = (roster.minutes / roster.games).fillna(means.pts).sort_values()
understated = {}
for group, ids in {"fewest": by_time.index[:10], "most": by_time.index[-10:]}.items():
    found = pd.concat(results.chance_of_line(each, "double-double") for each in ids)
    understated[group] = found.chance.sum() / found.chance_independent.sum()

# %% language="prose" tags=["solution"]
# {% if has_lines %}The copula multiplies the chance by {{ understated["most"] | sig }} for the players with the most minutes, and by {{ understated["fewest"] | sig }} for those with the fewest.{% else %}This edition has no stat lines to compare, but the reasoning needs none.{% endif %}
# A starter who nearly always has ten points needs only the rebounds or the assists, so there is little for a correlation to do. A reserve reaches ten of anything only on a night of
# unusual minutes, and such a night lifts everything at once.
