"""Figures for a paper or a slide. The report's own scripts draw them, so the page and the export give the same one."""
