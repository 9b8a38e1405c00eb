"""The trained files that ship inside the package."""

from pathlib import Path

WEIGHTS = Path(__file__).parent.parent / "weights"
