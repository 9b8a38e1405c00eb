"""What is known of a text before anybody in it is identified, and so what no correction changes."""

from dataclasses import dataclass
from functools import cached_property

from emplot.language.annotation import annotating
from emplot.language.clause import Clause, clauses_of
from emplot.language.encoder import Encoding
from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.model.text import Text
from emplot.narrative.mentions import Document, build_document, find_person_mentions
from emplot.narrative.mentions.probes import Probes, apply_probes
from emplot.narrative.speech import find_speech
from emplot.narrative.stage_cache import cached_speech, cached_stage_value
from emplot.reading.foreign import blank_foreign_passages


@dataclass(frozen=True, eq=False)
class AnnotatedText:
    """A text with its parse, encoding and clauses. Speech and mentions are found when they are first asked for."""

    text: Text
    parse: Parse
    encoding: Encoding
    clauses: tuple[Clause, ...]

    @cached_property
    def speech(self) -> tuple[Speech, ...]:
        """Without speakers, and before any of it turns out to be a tale."""
        return cached_speech(self.text, lambda: find_speech(self.parse, self.encoding))

    @cached_property
    def probes(self) -> Probes:
        return apply_probes(self.encoding)

    @cached_property
    def document(self) -> Document:
        parse, probes, speech = self.parse, self.probes, self.speech
        phrases = cached_stage_value(
            "phrases", self.text, list[MentionCandidate], lambda: [*find_person_mentions(parse, probes, speech)]
        )
        return build_document(parse, self.encoding, probes, speech, phrases)


def annotate_text(text: Text) -> AnnotatedText:
    """Parse and encode a text, and find its clauses while the encoder is still running."""
    with annotating(blank_foreign_passages(text), text.language) as (parse, wait_for_encoding):
        clauses = cached_stage_value("clauses", text, tuple[Clause, ...], lambda: clauses_of(parse))
        return AnnotatedText(text, parse, wait_for_encoding(), clauses)
