"""Everything about input: downloaded seasons, an analyst's own files and a simulated league."""

from hoopbook.data.demo import demo_season
from hoopbook.data.seasons import load_season

__all__ = ["demo_season", "load_season"]
