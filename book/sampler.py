# ---
# jupyter:
#   jupytext: {custom_cell_magics: prose}
#   kernelspec: {name: python3, display_name: Python 3, language: python}
# ---

# %% [markdown]
# # Appendix: making the sampler fast

# %% tags=["parameters"]
results_folder = None

# %%
import numpy as np
import pandas as pd
from scipy.special import gammaln

import hoopbook
from hoopbook.report import MODEL_NAMES, Observed, charts, fits, require

# %load_ext hoopbook.report
results = hoopbook.open_results(results_folder)
require(results, fits.OBSERVED, *(fits.counts("pts", model) for model in MODEL_NAMES))
season = results.label("counts")
nights = Observed(results.stored(fits.OBSERVED)).histogram("pts")
busiest = nights.sum(axis=1).idxmax()
name = results.roster("counts").at[busiest, "player"]
y = np.repeat(nights.columns.to_numpy(), nights.loc[busiest])

# %% [markdown] tags=["answer"]
# The chapters print each count model as a plain Stan program, with a term for every game. We sample a
# second program that has **the same posterior**, but works from a few sums for each player and moves on
# easier scales. You need none of this to understand the models.

# %% language="prose"
# ## Sums in place of games
#
# A sampler evaluates the {term}`likelihood` tens of thousands of times, and {{ season }} has
# {{ nights.sum().sum() | plural("appearance") }} by {{ nights | length | plural("player") }}. But a Poisson's log likelihood
# depends on a player's $n$ games only through their total:
#
# $$
# \sum_g \log p(y_g) = \Big(\sum_g y_g\Big) \log \mu - n \mu + \text{constant}.
# $$
#
# The double Poisson needs one more sum, of $y - y \log y$. The negative binomial's awkward part is a
# ratio of gamma functions, which is a product: $\Gamma(y + \phi) / \Gamma(\phi) = \phi (\phi + 1) \cdots (\phi + y - 1)$.
# So its logarithm needs only the number of games above each score. Here are both ways for {{ name }}.

# %% tags=["show"]
phi, k = 5.0, np.arange(y.max())
ratio = gammaln(y + phi) - gammaln(phi)
by_game = ratio.sum()
above = (y[:, None] > k).sum(axis=0)
by_score = above @ np.log(phi + k)

# %% language="prose"
# They give {{ by_game | num(4) }} and {{ by_score | num(4) }}. The terms of the second vary smoothly, so *Gaussian quadrature*
# can replace them by a handful, each with a weight. The sum that makes the double Poisson add up to 1 is
# shortened in the same way.

# %% [markdown]
# ## Easier scales
#
# The sampler takes steps of one size, so it does best when the {term}`posterior` is a round hill.
#
# - **Straighten the bounds.** Stan samples a positive parameter by its logarithm, which turns a normal
#   prior into a cliff. We use $\mu = c \log(1 + e^u)$, which is like $e^u$ only near zero, and add the
#   log of its slope (the *Jacobian*) to keep the posterior unchanged.
# - **Rescale each player.** With one game, a player follows the league's parameters; with a whole season,
#   hardly at all. So we sample each player's distance from a normal approximation, in units of its width.
# - **Let a spread cross zero.** If players barely differ, $\log \tau$ has a long tail. We let $\tau$ take
#   either sign, and report its size.
# - **Start near the answer.** Quick estimates give each parameter's place and scale, so a short warm-up
#   only has to find a step size.
#
# Here is the fast program for the Poisson and classic models. `stan/fast/hierarchy.stan` serves the rest.

# %%
charts.stan_program("fast/post.stan", "parameters {")

# %% [markdown]
# ## How we know that nothing changed
#
# A test evaluates the plain program, the fast one and a version in SciPy at the same points. After the
# Jacobian, their log densities must differ by a constant, to within 0.00001 a game.
#
# That proof holds for the programs as they were written. If you edit a prior in `stan/classic.stan` and
# fit again, hoopbook sees that the code has changed and samples your program itself, which is slower. To
# change only a constant, pass `priors={"phi_rate": 0.1}` to `hoopbook.fit_counts`, and keep the speed.
#
# Every fit must also pass the usual checks, or it is run again with more care: no divergences, R-hat
# at most 1.01 and an effective sample size (ESS) of at least 400, for the league's parameters and for 99%
# of the players'. The table gives each fit's worst parameter, which may be among the other 1%.

# %%
checks = pd.DataFrame({model: results.counts("pts", model).diagnostics for model in MODEL_NAMES}).T
columns = {"max_rhat": "Worst R-hat", "min_ess": "Least ESS", "attempts": "Attempts"}
charts.table(
    checks[list(columns)]
    .astype(float)
    .rename(index=MODEL_NAMES, columns=columns)
    .rename_axis("Model"),
    {"Worst R-hat": 3, "Least ESS": 0, "Attempts": 0},
    title=f"The fits of points in {season}",
)
