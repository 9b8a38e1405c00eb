"""Correcting a mistake that the German parser often makes."""

from emplot.language.parse import Parse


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
