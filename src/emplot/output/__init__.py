"""plot.json, the report and the exports."""

from emplot.output.notebook import display_plots_in_notebooks

# Every way to a Plot, analysing or loading, imports this package.
display_plots_in_notebooks()
