"""Wives, parents and brothers, who share their surnames."""

import numpy as np

from emplot.language.annotation import annotate, parse_text
from emplot.language.people import phrases_of
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.forms import forms_of
from emplot.narrative.cast.joining import join
from emplot.narrative.cast.names import Person, persons_of
from emplot.narrative.cast.namesakes import join_namesakes
from emplot.narrative.cast.page import page_of
from emplot.narrative.cast.ranker import trained
from emplot.narrative.cast.relatives import join_parents
from emplot.narrative.cast.short_names import join_short_names
from emplot.narrative.cast.wives import join_wives


def people(content: str) -> list[Person]:
    """The names of a text, grouped only where that is sure."""
    parse = parse_text(content, "en")
    phrases = phrases_of(parse, [False] * len(parse.tokens), {})
    return persons_of(forms_of(parse, phrases, [], {phrase.form: 0.0 for phrase in phrases}))


def groups(found: list[Person]) -> set[frozenset[str]]:
    return {frozenset(form.text for form in person.forms) for person in found}


def eager(asked: object, options: list[object], features: object, rows: object) -> list[float]:
    """A judge who joins whatever it is offered."""
    return np.eye(len(options))[0].tolist()


def test_a_surname_alone_is_the_only_woman_who_bears_it():
    found = join_short_names(people("Mme. Orlova kept a shop. Tom thanked Orlova."), "en")
    assert frozenset({"Mme. Orlova", "Orlova"}) in groups(found)


def test_a_surname_that_fits_two_men_joins_neither():
    assert len(join_short_names(people("Tom Gray came. Henry Gray left. Then Gray wept."), "en")) == 3


def test_a_wife_is_one_under_her_first_name_and_her_surname():
    assert len(join_wives(people("Mrs. Rachel Gray sat. Mrs. Rachel sewed. Mrs. Gray sang."), "en")) == 1
    assert len(join_wives(people("Mrs. Lindley Gray sat. Mrs. Gray sang."), "en")) == 2


def test_a_woman_with_a_second_surname_is_the_mrs_of_that_name():
    louisa, *others = people("Miss Louisa Lee sat. Louisa Gray sewed. Mrs. Gray sang. Mrs. Lee slept.")
    louisa.forms += others.pop(0).forms
    assert groups(join_wives([louisa, *others], "en")) == {
        frozenset({"Miss Louisa Lee", "Louisa Gray", "Mrs. Gray"}),
        frozenset({"Mrs. Lee"}),
    }


def test_a_younger_brother_whose_wife_bears_his_first_name_is_not_the_mr_of_the_house():
    story = "Mr. Gray sat. " * 24 + "Mr. John Gray read. " * 12
    assert len(join_namesakes(people(story), "en", eager)) == 1
    assert len(join_namesakes(people(story + "Mrs. John Gray sang. " * 6), "en", eager)) == 3


def test_each_childs_father_is_the_mr_of_that_childs_surname():
    content = "Mr. Wood sat. Emma Wood sang. Her father slept. Frank Lee came. His father was away."
    parse = parse_text(content, "en")
    elder, emma, frank, father = Figure(True, gender="male"), Figure(True), Figure(True), Figure()
    whose = (elder, emma, emma, father, frank, frank, father)
    for phrase, figure in zip(phrases_of(parse, [False] * len(parse.tokens), {}), whose, strict=True):
        figure.add(phrase)
    hers, his = father.phrases
    join_parents(parse, [elder, emma, frank, father])
    assert hers in elder.phrases
    assert father.phrases == [his]


def test_who_gives_a_name_as_their_own_has_it(read):
    reading = read(
        'Mr. Gray owned the mill. Mr. Gray met Ann at the gate.\n\n"I am Josiah Gray," said Mr. Gray. '
        '"Nobody ever helped Josiah Gray. Everybody knows Josiah Gray."\n\nAnn nodded, and Mr. Gray went home.'
    )
    assert reading.who("am [Josiah]") == reading.who("Mr. [Gray] owned")


def test_a_novels_lead_does_not_become_a_lesser_unnamed_figure(monkeypatch):
    parse, encoding = annotate("The pedlar sat. " * 40 + "The man left. " * 2, "en")
    page = page_of(parse, encoding, [], trained().probes)
    monkeypatch.setattr("emplot.narrative.cast.page.SHORT_STORY", 0)
    pedlar, man = Figure(), Figure()
    for phrase in page.phrases:
        (man if phrase.noun == "man" else pedlar).add(phrase)
    join(page, [pedlar, man], eager)
    assert pedlar.merged_into is None
