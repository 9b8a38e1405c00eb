"""Checking the answers to a book's sheets: python -m evaluation.labelling.cast_answers FOLDER ID [--store]

They are read from FOLDER/ID/answers.txt. With `--store`, they are added to `labels/novels/ID.json`.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from evaluation.datasets.files import LABELS, Record

GENDERS = {"f": "female", "m": "male"}


def with_answers(record: Record, key: Record, answers: str) -> Record:
    """The record with the answers added. What is missing or unknown raises a `ValueError`."""
    parts: dict[str, list[str]] = defaultdict(list)
    pieces = re.split(r"(?m)^# *(.+?) *$", answers)
    for heading, body in zip(pieces[1::2], pieces[2::2], strict=True):
        parts[heading] += filter(None, map(str.strip, body.splitlines()))
    people, names = dict(record.get("people", {})), dict(record.get("names", {}))
    for who, gender, lead, name in (line.split(maxsplit=3) for line in parts["people"]):
        people[who] = {"name": name, "gender": GENDERS.get(gender), "lead": lead == "lead"}

    def known(who: str) -> str:
        if who not in people and not re.fullmatch(r"[-?]|x\d+", who):
            raise ValueError(f"{who!r} is not under people")
        return who

    for who, _, numbers in (line.partition(":") for line in parts["names"]):
        names |= {key["forms"][int(number) - 1]: known(who.strip()) for number in numbers.split()}
    if missing := [number for number, form in enumerate(key["forms"], 1) if form not in names]:
        raise ValueError(f"these names are not given: {missing}")
    tellings = list(record.get("tellings", ()))
    for blocks, level, teller in (line.split() for line in parts["tellings"]):
        first, last = (key["blocks"][min(int(x), len(key["blocks"]) - 1)] for x in (blocks.split("-") * 2)[:2])
        tellings.append([first[0], last[1], int(level), known(teller)])
    if not tellings:
        raise ValueError("there are no tellings")
    passages = list(record.get("passages", ()))
    for number, offsets in enumerate(key["passages"], 1):
        given = dict(item.split("=", 1) for line in parts[f"passage {number}"] for item in line.split())
        items = {kind: {f"{kind}{n}": at for n, at in enumerate(offsets[kind], 1)} for kind in ("", "q", "p")}
        if missing := [item for own in items.values() for item in own if item not in given]:
            raise ValueError(f"passage {number} lacks {missing}")
        mentions = defaultdict(list)
        for item, at in items[""].items():
            mentions[known(given[item])].append(at)
        mentions.pop("?", None)
        quotes = [[at, *map(known, [*given[item].split(">"), "-"][:2])] for item, at in items["q"].items()]
        present = [[at, [known(x) for x in given[item].split(",") if x not in "-?"]] for item, at in items["p"].items()]
        passages.append(
            {
                "start": offsets["start"],
                "end": offsets["end"],
                "mentions": mentions,
                "quotes": quotes,
                "present": present,
            }
        )
    return record | {
        "people": people,
        "names": names,
        "tellings": tellings,
        "passages": passages,
    }


def main() -> None:
    folder, path = Path(sys.argv[1], sys.argv[2]), LABELS / "novels" / f"{sys.argv[2]}.json"
    record, key = (json.loads(file.read_text(encoding="utf-8")) for file in (path, folder / "key.json"))
    try:
        record = with_answers(record, key, (folder / "answers.txt").read_text(encoding="utf-8"))
    except ValueError as error:
        raise SystemExit(f"{folder / 'answers.txt'}: {error}.") from None
    if "--store" in sys.argv:
        path.write_text(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print("ok")


if __name__ == "__main__":
    main()
