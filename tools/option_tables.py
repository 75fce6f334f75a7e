"""Writes the tables of options in docs/commands.md, from the verbs' own declarations.

python tools/option_tables.py
"""

import re
from pathlib import Path

import click

from mmmonkey.cli import command_for
from mmmonkey.cli.options import click_parameter, help_for, own_options
from mmmonkey.sources.options import ReadingOptions, TextOptions, TokenOptions
from mmmonkey.verbs.signature import keywords_of

PAGE = Path(__file__).parent.parent / "docs/commands.md"
BLOCK = re.compile(r"(?s)(<!-- options: (\w+) -->\n).*?(<!-- end -->)")
GROUPS = {"reading": ReadingOptions, "tokens": TokenOptions}


def updated(page):
    return BLOCK.sub(lambda found: found[1] + block_for(found[2]) + found[3], page)


def block_for(name):
    if name in GROUPS:
        return table_of(keywords_of(GROUPS[name]).values())
    command = command_for(name)
    usage = " ".join(filter(None, command.collect_usage_pieces(click.Context(command))))
    options = [each for each in own_options(command.verb) if each.option.help]
    names = {each.name for each in options}
    shared = [
        f"[the options for {group}](#options-for-{group})"
        for group, keywords in GROUPS.items()
        if names >= keywords_of(keywords).keys()
    ]
    shared += [f"[`--{style}`](#output)" for style in command.verb.formats]
    own = [each for each in options if each.name not in keywords_of(TextOptions)]
    also = f"It also takes {' and '.join(', '.join(shared).rsplit(', ', 1))}.\n" if shared else ""
    return f"```\nmmmonkey {name} {usage}\n```\n\n{table_of(own)}{also}"


def table_of(parameters):
    rows = ["| Option | Meaning | Default |", "|---|---|---|"]
    for parameter in sorted(parameters, key=lambda each: not each.option.argument):
        shown, option = click_parameter(parameter), parameter.option
        value = option.metavar or "|".join(option.choices)
        typed = value if option.argument else f"{', '.join(shown.opts)} {value}".strip()
        meaning, _, default = help_for(parameter).partition("  [default: ")
        cells = f"`{typed}`", re.sub(r"'(.*\*.*)'", r"`\1`", meaning), default.removesuffix("]")
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n\n"


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
