# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown] tags=["site-only"] assets=["explorer", "explorers/team-sums.js", "explorers/teams.js"]
# # Teams and trades

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import hoopbook
from hoopbook.report import fits, opening, require

# %load_ext hoopbook.report
start = opening(hoopbook.open_results(results_folder), player, team)
results, model = start.season, start.model
require(results, fits.rapm("tuned"), fits.ROTATIONS)

# %%
standings = results.team()
shown, other = start.teams(standings)
found = standings.loc[shown]

# %% language="prose"
# <div data-slot="controls"></div>
# {{ start.status(team=shown, other=other) }}
# <div data-slot="answer"><div class="box answer">
#
# With their latest {{ results.label("rapm") }} players and minutes, {{ found["name"] }} rate
# {{ found.points | interval(found.low, found.high, sign=True) }} points a game against an average team.
# That is worth **{{ found.wins | num }} wins** in {{ results.team_ratings().season_games }} games ({{ found.wins_low | num }} to {{ found.wins_high | num }}).
#
# </div></div>
# <div data-slot="model-controls"></div>
#
# ## What if they traded?
#
# <div data-slot="trade-controls"></div>
# <div data-slot="rosters"></div>
# <div data-slot="outcome"></div>
# <div class="small">
#
# A player is with {{ results.league.pronouns.possessive }} latest team. Minutes are for a recent average game, absences included, so type more for someone
# who is back from injury. Whatever you leave unset moves up or down together to fill the court. The model knows nothing of positions,
# chemistry, contracts or draft picks.
#
# </div>
#
# ## Every team
#
# <div data-slot="standings"><div class="scroll">
#
# | Team | Points a game (95% interval) | Wins |
# |---|---|---|
# {% for row in standings.itertuples() -%}
# | {{ row.name }} | {{ row.points | interval(row.low, row.high, sign=True) }} | {{ row.wins | num }} |
# {% endfor %}
#
# </div></div>
# <div class="small">
#
# A team's rating adds up its players' {term}`RAPM` by their minutes, and its interval uses the {term}`covariance` of every pair.
# Wins are what that rating is worth on average against an even schedule; a real season adds luck.
# See [how it is worked out](games.md) and [whether the intervals hold](trust.md).
#
# </div>
