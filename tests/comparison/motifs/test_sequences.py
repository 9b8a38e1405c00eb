import numpy as np

from emplot.comparison.motifs.sequences import UNMARKED, recurrences

CAPTURED, FREED = 6, 7


def random_books(seed, count=12):
    rng = np.random.default_rng(seed)
    return [rng.choice([UNMARKED, 0, 1, 2, 3, 4, 5], 60, p=[0.3, 0.4, 0.1, *[0.05] * 4]) for _ in range(count)]


def planted(books, *labels):
    for book in books:
        for start in (5, 25, 45):
            book[start : start + len(labels)] = labels
    return books


def test_captured_then_freed_is_found_with_its_scenes():
    first, *_ = recurrences(planted(random_books(0), CAPTURED, CAPTURED, UNMARKED, FREED))
    assert (first.steps, len(first.occurrences), first.backwards) == ((CAPTURED, FREED), 36, 0)
    assert first.expected < 8
    assert first.occurrences[0] == (0, (5, 8))


def test_what_is_only_frequent_is_no_sequence():
    assert not any(recurrences(random_books(seed)) for seed in range(5))


def test_the_habit_of_two_books_is_no_sequence():
    assert not recurrences([np.tile([CAPTURED, FREED, 0, 1, 2, 3], 20)] * 2)
    assert recurrences([np.tile([CAPTURED, FREED, 0, 1, 2, 3], 20)] * 3)


def test_a_sequence_does_not_run_from_one_book_into_the_next():
    books = [np.concatenate([[FREED], book, [CAPTURED]]) for book in random_books(0, 30)]
    assert (CAPTURED, FREED) not in [found.steps for found in recurrences(books)]


def test_returning_to_a_subject_is_no_sequence():
    found = [each.steps for each in recurrences(planted(random_books(0), CAPTURED, FREED, CAPTURED))]
    assert (CAPTURED, FREED) in found
    assert (CAPTURED, FREED, CAPTURED) not in found


def test_books_without_marked_scenes_have_none():
    assert recurrences([]) == recurrences([np.full(4, UNMARKED), np.array([], dtype=np.int64)]) == []
