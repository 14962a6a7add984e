"""Our model. For now: home court and a prior on playing time."""

from dataclasses import replace

import numpy as np

from hoopbook.jobs import Bundle
from hoopbook.rapm.bundles import fit_bundle
from hoopbook.rapm.classic import LAMBDA, fit_prior
from hoopbook.rapm.gaussian import Prior
from hoopbook.rapm.stints import Stints
from hoopbook.season import Season


def tuned_bundle(season: Season, seed: int) -> Bundle:
    stints = Stints.of(season.possessions).counted()
    played = stints.on_court(stints["possessions"]).mean(axis=0)
    feature = (played - np.average(played, weights=played)) / played.std()
    loadings = np.vstack([np.kron(np.eye(2), feature[:, None]), np.zeros((2, 2))]) / 100
    prior = replace(Prior.ridge(len(played), LAMBDA, home=True), loadings=loadings)
    return fit_bundle(stints, fit_prior(stints, prior), seed) | {"inputs_used": ["playing time"]}
