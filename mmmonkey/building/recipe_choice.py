"""Choosing the rules and the tokenizer of a build, to suit its inputs."""

from ..errors import CollectionError
from ..messages import option
from ..sources.input_finder import Input
from ..sources.readers import check_formats, usual_unit_of
from ..sources.text_rules import rules_for
from ..storage.collection import open_files
from ..support.argument_checks import as_path
from ..text.rules import Rules, newest
from ..text.units.tokenizer import fetch_tokenizer
from .index_input import rules_of
from .options import BuildOptions
from .pipeline import Recipe


def recipe_for(inputs: list[Input], options: BuildOptions, text_unit: str = "char") -> Recipe:
    """Choose the rules. An input index supplies its own, and ids default to the unit `id`."""
    tokenizer = chosen_tokenizer(options)
    if any(item.format == "index" for item in inputs):
        recipe = _recipe_of_indexes(inputs, tokenizer, options)
    else:
        if options["glyphs"] is not None or options["spaces"] is not None:
            text_unit = "char"
        usual = Rules(unit=usual_unit_of(inputs[0], options, text_unit))
        recipe = Recipe(rules_for(options, usual), tokenizer, options)
    check_formats(inputs, recipe.rules)
    return recipe


def chosen_tokenizer(options: BuildOptions) -> str | None:
    name = options["tokenizer"]
    return None if name is None else fetch_tokenizer(as_path(name))


def _recipe_of_indexes(inputs: list[Input], tokenizer: str | None, options: BuildOptions) -> Recipe:
    indexes = [str(item.source.path) for item in inputs if item.format == "index"]
    files = open_files(indexes)
    first = files[0]
    # Tokens keep their edition of the text rules, unless other inputs have a newer one.
    latest = rules_of(newest(files, rules_of)) if len(files) == len(inputs) else Rules()
    usual, stored = rules_of(first).in_edition_of(latest), first.tokenizer()
    rules = rules_for(options, usual)
    if not usual.traits.takes_text and tokenizer:  # an index of bare ids may gain a tokenizer
        usual, stored = usual._replace(unit="tokenizer"), tokenizer
    changes = rules.differences(usual)
    if tokenizer is not None and tokenizer != stored and not first.has_tokenizer(tokenizer):
        changes.append("tokenizer")
    if changes:
        raise CollectionError(
            f"{first.path} holds tokens, not the text that they came from, so a build from it"
            f" cannot change {option(changes[0])}."
        )
    return Recipe(rules, stored, options)
