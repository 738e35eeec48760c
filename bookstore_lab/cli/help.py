"""`--help`, with the lab's commands and options apart from those for your own data."""

import click

from bookstore_lab.cli.options import HEADINGS

COMMANDS = {
    "The lab": "cancel topics replicate pitfall generate pick-seed",
    "Your own data (also cancel --orders and topics --reviews)": "evaluate predict",
}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        heading_of = {name: heading for heading, names in HEADINGS.items() for name in names}
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.params:
            if line := parameter.get_help_record(ctx):
                sections.setdefault(heading_of.get(str(parameter.name), "The lab"), []).append(line)
        for heading, lines in sections.items():
            with formatter.section(heading):
                formatter.write_dl(lines)


class Program(click.Group):
    command_class = Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            with formatter.section(heading):
                lines = [(n, self.commands[n].get_short_help_str(66)) for n in names.split()]
                formatter.write_dl(lines)
