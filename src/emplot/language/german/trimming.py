"""Which words of a German clause an event keeps."""

from emplot.language.german.clauses import governor, is_finite, is_subjunctive, is_verb
from emplot.language.parse import Token
from emplot.language.retelling import BARE, FULL, LEAN, Draft, Untellable, is_set_off, kept_below
from emplot.language.words import word_list

_NEEDED = frozenset({"sb", "oa", "oa2", "da", "og", "op", "pd", "cvc", "svp", "nk", "ng", "pm", "cp"})
_VAGUE_HEADS = frozenset({"alles", "etwas", "nichts", "das", "der", "die", "dem", "den", "derjenige"})
_KEPT_MARKERS = frozenset({"weil", "um", "damit", "bis"})
_CONDITIONS = frozenset({"wenn", "falls"})


def phrase(draft: Draft, head: Token) -> list[Token]:
    return kept_below(head, lambda member: kept_children(draft, member))


def kept_children(draft: Draft, head: Token) -> list[Token]:
    return [child for child in draft.setting.parse.children(head) if _keeps(draft, head, child)]


def opens_clause(draft: Draft, token: Token) -> bool:
    """Whether the token heads a clause that commas set off."""
    parse = draft.setting.parse
    return is_verb(token) and not governor(parse, token) and token.i != token.head and is_set_off(parse, token, (",",))


def _keeps(draft: Draft, head: Token, child: Token) -> bool:
    setting, parse = draft.setting, draft.setting.parse
    if child.dep == "punct" or (not child.text[0].isalnum() and child.text != "'s"):
        return False
    needed = child.dep in _NEEDED or (child.dep in ("oc", "re") and not _is_main_clause(draft, child))
    if (child.i in setting.quotations) != (head.i in setting.quotations) or is_set_off(parse, child):
        if needed:
            raise Untellable
        return False
    if needed:
        return True
    if child.dep in ("dep", "uc"):
        draft.marks.add("unparsed")
    if child.dep in ("dep", "uc", "ju", "dm", "vo", "par", "oc", "re", "rs"):
        return False
    if child.dep == "rc":
        if draft.cut > FULL and head.lower not in _VAGUE_HEADS:
            draft.marks.add("attribute-cut")
        return draft.cut == FULL or head.lower in _VAGUE_HEADS
    if child.dep == "cd":
        return any(_keeps(draft, child, member) for member in parse.children(child, "cj"))
    if child.dep == "cj":
        return _keeps_conjunct(draft, head, child)
    if is_verb(child) and child.dep in ("mo", "cc"):
        return _keeps_side_clause(draft, head, child)
    if is_set_off(parse, child, (",",)) and (child.i > head.i or child.dep == "app") and not is_verb(head):
        return False
    if child.dep in ("mo", "mnr", "cc"):
        return _keeps_modifier(draft, head, child)
    return True


def _is_main_clause(draft: Draft, verb: Token) -> bool:
    """A second main clause that the parser hung under the first."""
    parse = draft.setting.parse
    opened = any(x.dep == "cp" or x.tag.startswith("PW") for x in parse.subtree(verb)[:3])
    framed = parse.tokens[verb.head].lemma in word_list("de", "hollow-verbs")
    return is_finite(verb) and not opened and not is_subjunctive(verb) and not (framed and verb.i > verb.head)


def _keeps_conjunct(draft: Draft, head: Token, child: Token) -> bool:
    parse = draft.setting.parse
    if is_verb(child) and (draft.cut >= LEAN or parse.child(child, "sb")):
        return False
    goes_on = head.dep == "cd" or any(x.dep in ("cd", "cj") for x in kept_children(draft, child))
    return draft.cut < BARE and (goes_on or child.pos == "ADJ")


def _keeps_side_clause(draft: Draft, head: Token, child: Token) -> bool:
    parse = draft.setting.parse
    marker = parse.child(child, "cp")
    if marker is None:
        if is_finite(child) and child.i < head.i and parse.subtree(child)[0] is child:
            raise Untellable  # A condition with its verb first.
        return not is_finite(child) and not is_set_off(parse, child, (",",))
    if marker.lower in _CONDITIONS:
        return not any(word.lower in ("als", "wie") for word in parse.tokens[max(0, marker.i - 1) : marker.i])
    return draft.cut == FULL and marker.lower in _KEPT_MARKERS and child.i > head.i


def _keeps_modifier(draft: Draft, head: Token, child: Token) -> bool:
    parse = draft.setting.parse
    if child.lower in word_list("de", "fillers") and not parse.children(child, "mo", "nk", "cc", "ng"):
        if any(x.lower in _CONDITIONS for side in parse.children(child, "re") for x in parse.children(side, "cp")):
            raise Untellable
        return not is_verb(head) and child.lower in ("so", "gar")
    words = parse.subtree(child)
    if is_verb(head) and parse.tokens[words[0].i - 1].text == "," and words[0].i > head.i:
        return False
    if draft.cut < BARE or child.pos != "ADP" or child.dep == "cc":
        return True
    return is_verb(head) and child is [x for x in parse.children(head, "mo", "mnr") if x.pos == "ADP"][-1]
