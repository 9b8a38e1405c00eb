"""The frozen values that the stages pass on, and what every layer shares: errors, progress and argument checks."""
