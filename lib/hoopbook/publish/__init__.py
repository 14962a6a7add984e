"""From a results folder to the site: run the chapters, write their pages, call Jupyter Book."""

from hoopbook.publish.site import build_site

__all__ = ["build_site"]
