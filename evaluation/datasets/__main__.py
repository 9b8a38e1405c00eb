"""Check the data folder against `texts.csv` and `splits.jsonl`: python -m evaluation.datasets"""

from collections.abc import Sequence
from functools import partial

from evaluation.datasets import files
from evaluation.datasets.texts import CATALOGUE, catalogue, read_text

SPLITS = CATALOGUE.with_name("splits.jsonl")


def check_split(name: str, split: str, ids: Sequence[str]) -> None:
    """Stops unless the split holds these records, in this order. A set of clauses is listed by their documents."""
    found = list(dict.fromkeys(record.get("doc", record["id"]) for record in files.records(name, split)))
    if found != ids:
        missing, extra = len({*ids} - {*found}), len({*found} - {*ids})
        fault = f"{missing} are missing, and {extra} are not listed" if missing or extra else "their order differs"
        raise SystemExit(f"{name}: the records of {split} are not those of {SPLITS.name}: {fault}.")


def main() -> None:
    folder, faults = files.folder(), []
    checks = [partial(read_text, source) for source in catalogue()]
    checks += [partial(check_split, row["set"], row["split"], row["ids"]) for row in files.json_lines(SPLITS)]
    for check in checks:
        try:
            check()
        except SystemExit as fault:
            faults.append(str(fault))
    print(f"{len(checks) - len(faults)} of {len(checks)} texts and splits in {folder} are as listed.")
    if faults:
        raise SystemExit("\n".join(dict.fromkeys(faults)))


if __name__ == "__main__":
    main()
