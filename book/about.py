# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # About this edition

# %% tags=["parameters"]
results_folder = None
player = None
team = None

# %%
from importlib import metadata

import pandas as pd

import hoopbook
from hoopbook.report import STATS, charts, fits, prose

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
manifest = results.manifest
half_names = {"counts": "consistency", "rapm": "impact"}
sources = {half_names[half]: manifest["halves"][half] for half in results.halves}
records = pd.DataFrame.from_dict(manifest["fits"], "index").dropna(subset="seconds")
diagnostics = pd.DataFrame.from_dict(
    {fit: results.counts(*fit).diagnostics for fit in results.count_fits()}, "index"
)
missing = {
    fits.Fit.parse(name).title: record["missing"]
    for name, record in manifest["fits"].items()
    if record.get("missing")
}
seasons = {source["label"] for source in sources.values()}
unconverged = [name for name, record in manifest["fits"].items() if record.get("unconverged")]

# %% language="prose" tags=["answer"]
# This edition uses {% if seasons | length == 1 %}{{ seasons | first }}{% else %}{{ sources.consistency.label }} for consistency and {{ sources.impact.label }} for impact{% endif %}.
# The models were last fitted on {{ records.date.max() }}.
# {% if unconverged %}{{ unconverged | length | plural("fit") }} did not converge, and no page shows numbers from {{ "it" if unconverged | length == 1 else "them" }}.{% elif diagnostics | length %}Every Stan fit passed its convergence checks.{% endif %}

# %% language="prose"
# ## The data
#
# {% for credit in sources.values() | map(attribute="about") | map(attribute="credit") | unique %}{{ credit }} {% endfor %}

# %%
charts.table(
    pd.DataFrame(
        {
            half_names[half].capitalize(): {
                "League": results.league.name or "not stated",
                "Season": results.label(half),
                "First game": results.about(half).get("first_date") or "unknown",
                "Last game": results.about(half).get("last_date") or "unknown",
                "Players": prose.num(len(results.roster(half))),
                "Seed": str(manifest["halves"][half]["seed"]),
            }
            for half in results.halves
        }
    )
)

# %%
gaps = pd.DataFrame(
    [
        (reason, source["label"], count)
        for source in sources.values()
        for reason, count in source["about"].get("gaps", {}).items()
    ],
    columns=["What was set aside or is missing", "Season", "Count"],
).drop_duplicates()
set_aside = pd.DataFrame(
    [
        (game, source["label"], reason)
        for source in sources.values()
        for game, reason in source["about"].get("set_aside", {}).items()
    ],
    columns=["Game", "Season", "Why"],
).drop_duplicates()
inputs = {
    name: sha256
    for source in sources.values()
    for name, sha256 in source["about"].get("inputs", {}).items()
}

# %% language="prose" magic_args="if not results.simulated"
# The rows were checked before any fit. Damage that would change the results stops the run. {{ "Smaller gaps are counted here" if gaps | length else "There were no smaller gaps either" }}.

# %%
# %%if len(gaps) > 0
charts.table(gaps)

# %%
# %%if len(set_aside) > 0
charts.table(set_aside, title=f"{prose.plural(len(set_aside), 'game')} set aside")

# %% [markdown]
# ## Run it yourself
#
# In a copy of the project’s source, with Python 3.11 to 3.13, the first command installs hoopbook and the second
# builds the reference edition. The others build the same book from other data.
#
# ```text
# python -m pip install .
# hoopbook build
# hoopbook build --season latest
# hoopbook build --league wnba --season latest
# hoopbook build --games logs.csv
# hoopbook build --demo
# ```
#
# Each run also writes its ratings, rankings and predictions as tables. The project’s README leads to the manual, and [the Python API](api.md) has a page here.

# %% language="prose" magic_args="if len(diagnostics) > 0"
# ## The sampler
#
# A Stan fit passes with no {term}`divergence`, with {term}`R-hat` at most 1.01 and a bulk {term}`effective sample size` (ESS) of at least 400 for every {term}`hyperparameter` and 99% of the players’ parameters, and with no R-hat above 1.05.
# A fit that fails is tried again with more effort. The table gives each fit’s worst parameter, which may be one of the 1% that are allowed to fall short.

# %%
# %%if len(diagnostics) > 0
columns = {
    "max_rhat": "R-hat",
    "min_ess": "ESS",
    "attempts": "Tries",
    "draws": "Draws",
}
models = {"poisson": "Poisson", "per36": "per 36"}
sampler = diagnostics[list(columns)].rename(columns=columns)
sampler.insert(
    0,
    "Fit",
    [
        f"{STATS[stat].capitalize()}, {models.get(model, model)}"
        for stat, model in diagnostics.index
    ],
)
charts.table(sampler.reset_index(drop=True), {"R-hat": 3, "ESS": 0})

# %% language="prose" magic_args="if bool(missing)"
# ## What is not here
#
# {% for reason, names in missing.items() | groupby(1) %}
# - Without {{ names | map("first") | names }}. {{ reason }}
# {%- endfor %}

# %% language="prose"
# ## Run times
#
# The fits took {{ records.seconds.sum() | plural("second") }} when added up. They run side by side, so the wait is shorter.
# Building the pages fits nothing again.

# %%
work = records.index.str.partition("/").get_level_values(0).map(half_names).str.capitalize()
times = records.groupby(work.rename("Work"))["seconds"].agg(Steps="size", Seconds="sum")
charts.table(times, {"Seconds": 0})

# %% [markdown]
# ## Versions

# %%
page_tools = ("jupyter-book", "papermill", "altair")
# A student's Python lacks some of them.
installed = {
    tool: found.version for tool in page_tools for found in metadata.distributions(name=tool)
}
versions = manifest["versions"] | installed
charts.table(pd.Series(versions, name="Version").rename_axis("Software").to_frame())

# %% language="prose" magic_args="if bool(inputs)"
# ## Input files
#
# To confirm that you hold the same files, compare their SHA-256 hashes.

# %%
# %%if bool(inputs)
charts.table(pd.DataFrame({"File": list(inputs), "SHA-256": list(inputs.values())}))
