"""Correcting mistakes that the German parser often makes."""

from emplot.language.parse import Parse, Token


def repair_parse(parse: Parse) -> None:
    """In "Der Wirt wies Jakob die Tür" it takes the name for the subject, though "der Wirt" can be no object."""
    for token in parse.tokens:
        if token.dep != "oa" or not (token.has("Case=Nom") and token.has("Gender=Masc")):
            continue
        verb = parse.tokens[token.head]
        subject = parse.child(verb, "sb")
        nominative = any(word.lower in ("der", "ein") for word in parse.children(token, "nk"))
        if nominative and subject and subject.tag == "NE" and token.i < subject.i:
            token.dep = "sb"
            subject.dep = "da" if parse.child(verb, "oa") else "oa"


def main_verb(parse: Parse, verb: Token, tokens: range) -> Token:
    """In "Er wartete, bis der Vater kam, und sprach:" it joins "sprach" to the nearest verb and not the main one."""
    if parse.tokens[verb.i - 1].pos != "CCONJ" or verb.dep != "cj" or parse.child(verb, "sb"):
        return verb
    joined = next((x for x in parse.ancestors(verb) if x.dep not in ("cd", "cj")), verb)
    main = parse.tokens[joined.head]
    subordinate = joined.dep == "rc" or parse.child(joined, "cp")
    return main if subordinate and tokens.start <= main.i < joined.i and main.pos in ("VERB", "AUX") else verb
