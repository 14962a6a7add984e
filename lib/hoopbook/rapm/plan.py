"""The RAPM fits of a build."""

from hoopbook.jobs import Job
from hoopbook.rapm.bundles import classic_bundle, totals_bundle
from hoopbook.rapm.tuned import tuned_bundle
from hoopbook.season import Season


def jobs(season: Season, seed: int) -> list[Job]:
    """One season's fits. None without possessions."""
    if season.possessions is None:
        return []
    rows = {"possessions": season.possessions}
    return [
        Job("rapm/totals", totals_bundle, rows | {"roster": season.players, "games": season.games}),
        Job("rapm/classic", classic_bundle, rows | {"seed": seed}, seconds=2),
        Job("rapm/tuned", tuned_bundle, {"season": season, "seed": seed}, seconds=3),
    ]


def evaluation_jobs(season: Season, seed: int) -> list[Job]:
    return []
