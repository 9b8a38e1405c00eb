"""A model's stored verdicts on events and links of novels that nothing was tuned on. `samples` draws them."""

from collections import Counter
from pathlib import Path

from evaluation.datasets.files import json_lines
from evaluation.measures.bench import Bench


def measure(bench: Bench) -> dict[str, float]:
    """How many of each sample got each verdict."""
    counts = Counter(
        f"{path.stem} {item['sample']} {item['verdict']}"
        for path in (Path(__file__).parent / "verdicts").glob("*.jsonl")
        for item in json_lines(path)
        if item["sample"]
    )
    return dict(sorted(counts.items()))
