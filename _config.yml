title: Basketball with Error Bars
author: The hoopbook authors

# papermill has already run the chapters.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, dollarmath]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [references.bib]

sphinx:
  config:
    extensions:
      [jupyter_book, myst_parser, sphinx_external_toc, sphinxcontrib.bibtex, hoopbook.publish.extension]
    bibtex_bibfiles: [references.bib]
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    # book/_templates and book/_static are the theme: a tenth of the default one's weight.
    html_theme: basic
    html_theme_options: {}
    html_copy_source: false
    html_permalinks_icon: "#"
    html_use_index: false
    language: en_GB
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    myst_update_mathjax: false
    smartquotes_action: q # Dashes stay as typed, as in --games.
    suppress_warnings: [misc.highlighting_failure, myst.domains]
