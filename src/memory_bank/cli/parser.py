"""From words on the command line to a verb and its options. Only the named verb's parser is built."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from memory_bank.base.errors import BadUsage
from memory_bank.cli.verbs import Verb
from memory_bank.cli.verbs_bank import DAILY, RECORDS
from memory_bank.cli.verbs_setup import SETUP
from memory_bank.cli.verbs_upkeep import UPKEEP

PROGRAM = "memory-bank"
GROUPS = {"Every day": DAILY, "Records": RECORDS, "Upkeep": UPKEEP, "Set-up": SETUP}
VERBS = {verb.name: verb for group in GROUPS.values() for verb in group}
ALIASES = {"context": "start", "--version": "version", "-V": "version"}
# These positionals take several words, so that a forgotten pair of quotes does no harm.
JOINED = ("topic", "query", "text")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadUsage(f"{message}. See `{self.prog} --help`.")


def overview() -> str:
    lines = [
        f"usage: {PROGRAM} [-C DIR] VERB [--json] …",
        "",
        "One project memory for every AI coding agent.",
    ]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {verb.name:<11} {verb.summary}" for verb in group)]
    first = [f"  {PROGRAM} {each}" for each in ("install", "init", "start", *VERBS["done"].examples)]
    return "\n".join(
        [*lines, "", "examples:", *first, "", f"`{PROGRAM} VERB --help` has each verb's options."]
    )


def add_options(parser: argparse.ArgumentParser, verb: Verb) -> None:
    scopes = None
    for names, settings in verb.options:
        if settings.get("dest") == "scope":
            scopes = scopes or parser.add_mutually_exclusive_group()
            scopes.add_argument(*names, **settings)
        else:
            parser.add_argument(*names, **settings)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("-C", dest="folder", metavar="DIR", default=".", help="run as if started in DIR")


def verb_parser(verb: Verb) -> Parser:
    examples = [
        *verb.examples,
        *(example for variant in verb.variants.values() for example in variant.examples),
    ]
    parser = Parser(
        prog=f"{PROGRAM} {verb.name}",
        description=verb.summary[0].upper() + verb.summary[1:] + ".",
        epilog="examples:\n" + "\n".join(f"  {PROGRAM} {example}" for example in examples),
        # A fixed width makes help the same everywhere, and spares asking the terminal.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(
            prog, width=100, max_help_position=28
        ),
        allow_abbrev=False,
    )
    add_options(parser, verb)
    return parser


def parse(arguments: Sequence[str]) -> tuple[Verb | None, dict[str, Any]]:
    """No verb means that the overview was asked for."""
    words, leading = list(arguments), list[str]()
    while words and (words[0] == "--json" or words[0].startswith("-C")):
        count = 2 if words[0] == "-C" else 1
        leading, words = leading + words[:count], words[count:]
    if words[:1] == ["help"] and words[1:]:
        words = [*words[1:], "--help"]
    if not words or words[0] in ("-h", "--help", "help"):
        return None, {}
    name, rest = ALIASES.get(words[0], words[0]), words[1:]
    if name not in VERBS:
        from difflib import get_close_matches

        guess = "".join(f" Did you mean {each}?" for each in get_close_matches(name, VERBS, 1))
        raise BadUsage(f"There is no verb {name!r}.{guess} See `{PROGRAM} --help`.")
    verb = VERBS[name]
    if rest and rest[0] in verb.variants:
        verb, rest = verb.variants[rest[0]], rest[1:]
    return verb, _options(verb, leading + rest)


def _options(verb: Verb, words: list[str]) -> dict[str, Any]:
    parser = verb_parser(verb)
    try:
        # argparse cannot mix "--" with positionals that stand between flags.
        parsed = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    except BadUsage as error:
        # Any text is a query, "--force" too, as long as it cannot be a mistyped flag beside a query.
        if "required: QUERY" not in str(error):
            raise
        parsed, unknown = parser.parse_known_args([*words, "--", ""])
        if not unknown:
            raise
        parsed.query = unknown
    return {
        key: " ".join(value) if key in JOINED and isinstance(value, list) else value
        for key, value in vars(parsed).items()
    }


def completion_script(shell: str) -> str:
    import shtab

    parser = argparse.ArgumentParser(prog=PROGRAM)
    verbs = parser.add_subparsers()
    for verb in VERBS.values():
        add_options(verbs.add_parser(verb.name, help=verb.summary), verb)
    return shtab.complete(parser, shell)
