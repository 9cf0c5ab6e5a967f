"""The report as HTML: one renderer for files, Jupyter and the practice page."""
