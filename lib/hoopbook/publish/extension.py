"""A Sphinx extension that stands in for two of Jupyter Book's, which would load only to idle."""

from typing import Any


def setup(app: Any) -> None:
    # Jupyter Book always sets these, and Sphinx warns of a setting that nothing declares.
    for name in app.config.overrides:
        if name.startswith("nb_") or name == "comments_config":
            app.add_config_value(name, None, "")
