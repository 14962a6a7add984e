"""Everything about input: downloaded seasons, an analyst's own files and a simulated league."""

from hoopbook.data.seasons import load_season

__all__ = ["load_season"]
