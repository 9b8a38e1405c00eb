"""Which words of an English clause an event keeps."""

from emplot.language.english.clauses import SUBJECTS, is_clause
from emplot.language.parse import Token
from emplot.language.retelling import BARE, FULL, LEAN, Draft, Untellable, is_set_off, kept_below
from emplot.language.words import word_list

_NEEDED = frozenset({"dobj", "attr", "acomp", "oprd", "xcomp", "pobj", "pcomp", "dative", "aux", "auxpass", *SUBJECTS})
_VAGUE_HEADS = frozenset(
    [
        "all",
        "something",
        "anything",
        "everything",
        "nothing",
        "one",
        "those",
        "thing",
        "things",
        "way",
        "time",
        "first",
        "only",
    ]
)
_KEPT_MARKERS = frozenset({"because", "until", "till"})
_CONDITIONS = frozenset({"if", "unless"})


def phrase(draft: Draft, head: Token) -> list[Token]:
    return kept_below(head, lambda member: kept_children(draft, member))


def kept_children(draft: Draft, head: Token) -> list[Token]:
    parse = draft.setting.parse
    kept = [child for child in parse.children(head) if _keeps(draft, head, child)]
    if head.pos == "ADP" and head.dep == "prep" and not kept and head.i + 1 < len(parse.tokens):
        draft.marks.add("stranded")
    joins = any(child.dep == "conj" for child in kept)
    if joins and not any(child.dep == "cc" for child in kept) and not _list_goes_on(draft, kept):
        kept = [child for child in kept if child.dep != "conj"]
        joins = False
    return [child for child in kept if joins or child.dep not in ("cc", "preconj")]


def _list_goes_on(draft: Draft, kept: list[Token]) -> bool:
    members = (child for child in kept if child.dep == "conj")
    return any(x.dep in ("cc", "conj") for member in members for x in kept_children(draft, member))


def _keeps(draft: Draft, head: Token, child: Token) -> bool:
    setting, parse = draft.setting, draft.setting.parse
    if child.dep == "punct" or (child.pos == "PUNCT" and child.dep != "case"):
        return False
    needed = child.dep in _NEEDED or (child.dep == "ccomp" and not is_set_off(parse, child, (",", "--", ":")))
    if (child.i in setting.quotations) != (head.i in setting.quotations) or is_set_off(parse, child):
        if needed:
            raise Untellable
        return False
    if needed:
        return True
    if child.dep in ("dep", "csubj", "meta"):
        draft.marks.add("unparsed")
        return False
    if child.dep in ("intj", "parataxis", "appos", "ccomp"):
        return child.dep == "appos" and not is_set_off(parse, child, (",",))
    if child.dep == "advmod":
        lone = not parse.children(child)
        return not (lone and child.lower in word_list("en", "fillers") and is_clause(head)) and not _is_aside(
            draft, child
        )
    if child.dep == "npadvmod":
        return not is_set_off(parse, child, (",",))
    if child.dep == "advcl":
        return _keeps_side_clause(draft, head, child)
    if child.dep in ("relcl", "acl"):
        return _keeps_attribute(draft, head, child)
    if child.dep == "conj":
        own_subject = is_clause(child) and parse.child(child, *SUBJECTS) is not None
        paired = is_clause(child) and head.dep in _NEEDED | {"ccomp"} and child.i - head.i <= 3  # "cut off and sold"
        return not own_subject and (
            head.dep in SUBJECTS or draft.cut < (LEAN if is_clause(child) and not paired else BARE)
        )
    if child.dep == "prep":
        return _keeps_preposition(draft, head, child)
    return not (child.dep == "amod" and child.i > head.i and is_set_off(parse, child, (",",)))


def _is_aside(draft: Draft, child: Token) -> bool:
    return is_clause(draft.setting.parse.tokens[child.head]) and is_set_off(draft.setting.parse, child, (",",))


def _keeps_side_clause(draft: Draft, head: Token, child: Token) -> bool:
    clause = draft.setting.clauses.get(child.i)
    if clause and (clause.marker in _CONDITIONS or (clause.mood == "supposed" and clause.tense and not clause.marker)):
        if clause.marker not in _CONDITIONS:
            raise Untellable
        return not any(mark.lower == "as" for mark in draft.setting.parse.children(child, "mark"))
    if clause is None or child.i < head.i or draft.cut > FULL:
        return False
    purpose = any(aux.tag == "TO" for aux in draft.setting.parse.children(child, "aux"))
    return (purpose and clause.marker is None) or clause.marker in _KEPT_MARKERS


def _keeps_attribute(draft: Draft, head: Token, child: Token) -> bool:
    parse = draft.setting.parse
    if is_set_off(parse, child, (",",)):
        return False
    defining = head.lower in _VAGUE_HEADS or (child.dep == "acl" and child.tag not in ("VBG", "VBN"))
    if draft.cut > FULL and not defining:
        draft.marks.add("attribute-cut")
    return defining or draft.cut == FULL


def _keeps_preposition(draft: Draft, head: Token, child: Token) -> bool:
    parse = draft.setting.parse
    if is_set_off(parse, child, (",",)):
        return False
    if child.lower in ("like", "as") and head.lemma not in ("be", "look", "seem", "feel") and draft.cut > FULL:
        return False
    vague = child.lower in ("for", "with") and any(word.lower == "it" for word in parse.children(child, "pobj"))
    if draft.cut == BARE and vague and parse.child(head, "dobj"):
        return False
    if draft.cut < BARE or child.lower == "of":
        return True
    return is_clause(head) and child is next((x for x in parse.children(head, "prep") if x.i > head.i), None)
