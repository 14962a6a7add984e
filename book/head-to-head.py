# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown] tags=["site-only"] assets=["explorer", "explorers/head-to-head.js"]
# # Head to head

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
import hoopbook
from hoopbook.report import NotEnoughData, available, fits, opening

# %load_ext hoopbook.report
start = opening(hoopbook.open_results(results_folder), player, team)
results, model = start.season, start.model

# %%
# The first two who played in the same season.
pairs = [
    (half, a, b)
    for at, a in enumerate(start.players)
    for b in start.players[at + 1 :]
    for half in results.halves
    if results.fitted(a, half) and results.fitted(b, half)
]
if not pairs:
    raise NotEnoughData("A head to head needs two players, and this edition has fewer.")
half, a, b = pairs[0]
first, second = results.roster(half).loc[[a, b], "player"]
found = results.compare(a, b, model).to_dict("index")
net, spread = found.get("net"), found.get("pts inconsistency")
# The tuned measure is near 1, and the classic one may be in the hundreds.
digits = 2 if model == "tuned" else 0

# %% language="prose"
# <div data-slot="controls"></div>
# {{ start.status(a=a, b=b) }}
# <div data-slot="answer"><div class="box answer">
#
# {% if net and net.chance >= 0 %}For {{ net.season }}, the chance that {{ first }} was better than {{ second }} is **{{ net.chance | chance }}**. {% endif %}
# {%- if spread and spread.chance >= 0 %}For points in {{ spread.season }}, the chance that {{ first }} was steadier than {{ second }} is **{{ spread.chance | chance }}**.
# {%- elif spread %}The data cannot say whether {{ first }} or {{ second }} was steadier in points.{% endif %}
#
# </div></div>
# <div data-slot="model-controls"></div>

# %% [markdown]
# ## Who is better?

# %%
has_ratings = available(results, fits.rapm("classic"))

# %% language="prose" magic_args="if has_ratings"
# <div data-slot="better">
#
# {% if net %}{{ first }} minus {{ second }} is {{ net.difference | interval(net.low, net.high, sign=True) }} points per 100 possessions, with a 95% interval.{% endif %}
#
# </div>
# <div class="small">
#
# Better means a higher {term}`RAPM`: more points added per possession, not who would win one on one.
# Two intervals can overlap while the gap is clear, so the chance comes from the gap and the ratings'
# {term}`covariance`. [The chapter on the leader](leader.md) shows how.
#
# </div>

# %% [markdown]
# ## Who is steadier?

# %%
has_games = available(results, fits.roster("counts"))

# %% language="prose" magic_args="if has_games"
# <div data-slot="stat-controls"></div>
# <div data-slot="steadier">
#
# {% if spread %}In points, {{ first }} has an inconsistency of about {{ spread.a | num(digits) }}, and {{ second }} of about {{ spread.b | num(digits) }}.{% endif %}
#
# </div>
# <div class="small">
#
# Steadier means a lower {term}`inconsistency`, which [the consistency rankings](consistency-rankings.md)
# explain. {term}`Tuned <tuned>` is the model that the book recommends, and {term}`classic` is the original post's.
#
# </div>
