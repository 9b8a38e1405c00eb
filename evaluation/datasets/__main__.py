"""Check the texts of the data folder against `texts.csv`: python -m evaluation.datasets"""

from evaluation.datasets import files
from evaluation.datasets.texts import catalogue, read_text


def main() -> None:
    folder, faults = files.folder(), []
    for source in catalogue():
        try:
            read_text(source)
        except SystemExit as fault:
            faults.append(str(fault))
    print(f"{len(catalogue()) - len(faults)} of {len(catalogue())} texts in {folder} are as they were labelled.")
    if faults:
        raise SystemExit("\n".join(dict.fromkeys(faults)))


if __name__ == "__main__":
    main()
