"""plot.json, the report and the exports."""
