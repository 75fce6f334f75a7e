"""Deriving the text rules, by which the inputs become tokens, from the options."""

from ..errors import UsageError
from ..messages import option
from ..text.rules import Rules
from ..text.traits import TRAITS
from .glyphs import glyphs_of
from .options import TextOptions


def rules_for(options: TextOptions, usual: Rules) -> Rules:
    """Return the rules for a build: the input's `usual` rules, overridden by the options."""
    unit = "tokenizer" if options["tokenizer"] is not None else options["unit"] or usual.unit
    traits = TRAITS[unit]
    if options["lowercase"] and not traits.has_case:
        raise UsageError(
            f"{option('lowercase', True)} needs text, and {option('unit', unit)} has none."
        )
    if not traits.takes_text and options["documents"] not in (None, "file"):
        raise UsageError(f"Ids have no lines or paragraphs; cut them with {option('separator')}.")
    expects_ids = options["dtype"] is not None or options["separator"] is not None
    if expects_ids and not traits.takes_ids:
        raise UsageError(
            f"{option('dtype')} and {option('separator')} are for ids, not for"
            f" {option('unit', unit)}."
        )
    if not traits.is_letter and (
        options["glyphs"] is not None or options["spaces"] not in (None, "keep")
    ):
        raise UsageError(
            f"{option('glyphs')} and {option('spaces')} are for letters, not for"
            f" {option('unit', unit)}."
        )
    if not traits.is_prose and options["punctuation"] == "drop":
        raise UsageError(
            f"{option('punctuation')} is for {option('unit', 'word')}, not for"
            f" {option('unit', unit)}."
        )
    rules = usual._replace(
        unit=unit,
        documents=options["documents"] or usual.documents,
        lowercase=bool(options["lowercase"] or usual.lowercase),
        verbatim=options["verbatim"] or usual.verbatim or traits.is_numeric,
        spaces=options["spaces"] or usual.spaces,
        punctuation=options["punctuation"] or usual.punctuation,
    )
    if options["glyphs"] is None:
        return rules
    return rules._replace(glyphs=glyphs_of(options["glyphs"], rules))
