"""The generic command for a verb, which parses arguments, calls the verb and prints its answer."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click
from click.core import ParameterSource

from ..errors import ArgumentsError
from ..index import Index
from ..sources.options import ReadingOptions
from ..terminal.console import tell
from ..terminal.rows import print_answer
from ..verbs.cells import clip, some
from ..verbs.option import Kind
from ..verbs.signature import named_parameters
from ..verbs.verb import Verb
from .options import click_parameter, format_flags, help_for, own_options, stand_in_options
from .stand_in import index_paths


class VerbCommand(click.Command):
    def __init__(self, verb: Verb) -> None:
        self.verb, self._for_stand_in = verb, stand_in_options(verb)
        parameters = list(map(click_parameter, [*own_options(verb), *self._for_stand_in]))
        examples = "".join(f"\n  mmmonkey {verb.name} {example}" for example in verb.examples)
        help = f"{verb.help}\n\n\b\nExample:{examples}"
        super().__init__(
            verb.name, params=parameters + format_flags(verb), help=help, callback=self._run
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = [
            each for each in own_options(self.verb) if each.option.argument and each.option.help
        ]
        with formatter.section("Arguments"):
            formatter.write_dl([(str(each.option.metavar), help_for(each)) for each in arguments])
        super().format_options(ctx, formatter)

    def _run(self, **values: Any) -> None:
        source = click.get_current_context().get_parameter_source
        typed = {
            name: value
            for name, value in values.items()
            if source(name) is ParameterSource.COMMANDLINE and value != ()
        }
        styles = [name for name in self.verb.formats if typed.pop(name, False)]
        if len(styles) > 1:
            raise click.UsageError("Give --json or --csv, not both.")
        style, arguments = next(iter(styles), None), self._arguments(typed)
        if "for_people" in named_parameters(self.verb.function):
            arguments["for_people"] = style is None
        printer, status = f"{__package__}.printers.{self.verb.name}", None
        try:
            with self.verb.answer(arguments) as answer:
                if find_spec(printer):
                    status = import_module(printer).show(answer, style, arguments)
                else:
                    print_answer(answer, style)
                tell(*answer.remarks)
        except ArgumentsError as error:
            raise click.UsageError(error.for_command()) from error
        tell(*(hint.worded() for hint in answer.hints))
        if status:
            sys.exit(status)

    def _arguments(self, typed: dict[str, Any]) -> dict[str, Any]:
        """Open the index and the files that were named."""
        options, stand_in = self.verb.options, self.verb.stand_in
        rules = {
            each.name: typed.pop(each.name) for each in self._for_stand_in if each.name in typed
        }
        reading = {name: typed[name] for name in ReadingOptions.__annotations__ if name in typed}
        arguments = {name: typed[name] for name in options if name in typed}
        for name, value in arguments.items():
            match options[name].kind:
                case Kind.INDEX:
                    arguments[name] = Index(
                        index_paths(value, stand_in, rules, typed) if stand_in else value
                    )
                case Kind.INDEXES if stand_in:
                    arguments[name] = [index_paths(each, stand_in, rules, typed) for each in value]
                case Kind.TEXTS:
                    from ..items import TestFiles

                    arguments[name] = TestFiles(arguments["index"], value, reading)
                # With any other model the file is left unread, and the library rejects it.
                case Kind.BAGS if typed.get("model", "bags") == "bags":
                    arguments[name] = _read_bags(arguments["index"], value)
        return arguments


def _read_bags(index: Index, file: str) -> Any:
    from ..structure.bags.bag_assignment import missing_words
    from ..structure.bags.bag_file import read_bags

    bags = read_bags(file)
    bags.source_paths.append(file)
    if missing := missing_words(index, bags):
        tell(f"The corpus lacks {some(len(missing), 'word')} of {file}: {clip(' '.join(missing))}")
    return bags
