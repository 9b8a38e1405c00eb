"""The speakers and addressees of indirect, reported and free indirect speech."""

from dataclasses import replace

from emplot.language.parse import Parse, Token
from emplot.model.story import Speech
from emplot.narrative.speakers.speech_tags import subject_of
from emplot.narrative.speakers.token_mentions import Guess, TokenMentions, index_from, mentions_among, with_attribution
from emplot.narrative.speech.verbs import is_speech_noun, speech_verb_class

VERB_REACH = 8  # Tokens between indirect speech and its verb, where the tree does not join them.
THINKER_REACH = 12  # Mentions to look back for whose thoughts these are.


def attribute_indirect_speech(
    parse: Parse, speech: Speech, mentions: TokenMentions, outer: Speech | None, previous: Speech | None
) -> Speech:
    """The speech with its speaker and addressee, where the grammar or the preceding subjects give them.

    `outer` is the direct speech that this one lies in, and `previous` the last one before it that is not direct.
    """
    tokens = parse.covering(speech)
    if speech.kind == "free_indirect":
        return with_attribution(speech, _thinker(tokens, mentions), None)
    word = _governor(parse, tokens) if speech.kind == "indirect" else _word_of_saying(parse, tokens)
    if word is None:
        goes_on = previous and speech.kind == "indirect" and tokens.start - parse.covering(previous).stop <= VERB_REACH
        return (
            replace(previous, start=speech.start, end=speech.end, kind=speech.kind) if previous and goes_on else speech
        )

    def who(token: Token | None) -> Guess | None:
        if token and outer and (token.has("Person=1") or token.has("Person=2")) and not token.has("Number=Plur"):
            if token.has("Person=1"):
                return Guess(outer.speaker, outer.speaker_certainty or 0) if outer.speaker else None
            return Guess(outer.addressee, outer.addressee_certainty or 0) if outer.addressee else None
        mention = mentions.by_token.get(token.i) if token else None
        return Guess(mention.character, mention.certainty) if mention else None

    labels = parse.language.labels
    if word.pos == "NOUN":
        owners = parse.children(word, *labels.possessor, *labels.possessive_determiner)
        return with_attribution(speech, next(filter(None, map(who, owners)), None), None)
    speaker = who(subject_of(parse, word, parse.sentences[word.sentence]))
    addressees = filter(
        None, map(who, parse.children(word, *labels.object) if speech_verb_class(parse, word) == "saying" else ())
    )
    addressee = next((x for x in addressees if not speaker or x.character != speaker.character), None)
    return with_attribution(speech, speaker, addressee)


def _is_word_of_saying(parse: Parse, token: Token) -> bool:
    return speech_verb_class(parse, token) is not None or is_speech_noun(parse, token)


def _governor(parse: Parse, tokens: range) -> Token | None:
    """The verb or noun that indirect speech hangs from."""
    sentence = parse.sentences[parse.tokens[tokens.start].sentence]
    inside = parse.tokens[tokens.start : min(tokens.stop, sentence.stop)]
    heads = [parse.tokens[token.head] for token in inside if token.head not in tokens and token.text[0].isalnum()]
    before = parse.tokens[max(sentence.start, tokens.start - VERB_REACH) : tokens.start][::-1]
    after = parse.tokens[tokens.stop : min(sentence.stop, tokens.stop + VERB_REACH // 2)]
    known = (token for token in (*heads, *before, *after) if _is_word_of_saying(parse, token))
    return next(known, next((token for token in heads if token.pos in ("VERB", "AUX")), None))


def _word_of_saying(parse: Parse, tokens: range) -> Token | None:
    """The verb of saying in reported speech; else a noun of saying that has an owner; else its first verb."""
    inside = parse.tokens[tokens.start : tokens.stop]
    verbs = [token for token in inside if token.pos == "VERB"]
    nouns = [token for token in inside if is_speech_noun(parse, token)]
    possessor = parse.language.labels.possessor
    owned = [noun for noun in nouns if any(x.has("Poss=Yes") or x.dep in possessor for x in parse.children(noun))]
    return next(iter([verb for verb in verbs if speech_verb_class(parse, verb)] + owned + verbs), None)


def _thinker(tokens: range, mentions: TokenMentions) -> Guess | None:
    """Whose thoughts these are: the narration's last subject. One thinks of others by name, and of oneself not."""
    named = {mention.character for mention in mentions_among(tokens, mentions.narrated) if mention.kind != "pronoun"}
    here = index_from(tokens.start, mentions.narrated)
    earlier = [x for x in mentions.narrated[max(0, here - THINKER_REACH) : here] if x.character not in named]
    subjects = [x for x in earlier if x.part == "subject" and x.in_main_clause] or earlier
    if not subjects:
        return None
    last = subjects[-1]
    share = sum(x.character == last.character for x in subjects) / len(subjects)
    return Guess(last.character, last.certainty * (1 + share) / 2)
