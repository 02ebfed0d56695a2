"""From words on the command line to a verb and its options. Only the named verb's parser is built."""

import argparse
from collections.abc import Sequence

from memory_bank.base.errors import BadUsage
from memory_bank.base.light_typing import TYPE_CHECKING, Any
from memory_bank.cli.verbs import Verb
from memory_bank.cli.verbs_bank import DAILY, RECORDS
from memory_bank.cli.verbs_setup import SETUP
from memory_bank.cli.verbs_upkeep import UPKEEP

if TYPE_CHECKING:
    from typing import NoReturn

PROGRAM = "memory-bank"
BY_TOPIC = {"Work, which agents run for you": DAILY, "Records": RECORDS, "Upkeep": UPKEEP, "Set-up": SETUP}
VERBS = {verb.name: verb for group in BY_TOPIC.values() for verb in group}
FOR_A_PERSON = ("install", "init", "remember", "search", "ui", "doctor")
GROUPS = {"Start here": [VERBS[name] for name in FOR_A_PERSON]} | {
    title: [verb for verb in group if verb.name not in FOR_A_PERSON] for title, group in BY_TOPIC.items()
}
ALIASES = {"context": "start", "--version": "version", "-V": "version"}
# These positionals take several words, so that a forgotten pair of quotes does no harm.
JOINED = ("topic", "query", "text")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> "NoReturn":
        raise BadUsage(f"{message}. See `{self.prog} --help`.")


def overview() -> str:
    lines = [
        f"usage: {PROGRAM} [-C DIR] VERB [--json] …",
        "",
        "One project memory for every AI coding agent.",
    ]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {verb.name:<11} {verb.summary}" for verb in group)]
    examples = ("install", "init", 'remember "Use pnpm" --deny-command "npm install"', "search refunds")
    lines += ["", "examples:", *(f"  {PROGRAM} {example}" for example in examples)]
    lines += ["", f"`{PROGRAM} VERB --help` has each verb's options."]
    return "\n".join(lines)


def add_options(parser: argparse.ArgumentParser, verb: Verb) -> None:
    scopes = None
    for option in verb.options:
        if option.settings.get("dest") == "scope":
            scopes = scopes or parser.add_mutually_exclusive_group()
            scopes.add_argument(*option.names, help=option.help_text(), **option.settings)
        else:
            parser.add_argument(*option.names, help=option.help_text(), **option.settings)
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
    leading, words = _split_leading_flags(list(arguments))
    if words[:1] == ["help"] and words[1:]:
        words = [*words[1:], "--help"]
    if not words or words[0] in ("-h", "--help", "help"):
        return None, {}
    name, *rest = words
    verb = _verb_named(ALIASES.get(name, name))
    if rest and rest[0] in verb.variants:
        verb = verb.variants[rest.pop(0)]
    return verb, _options(verb, leading + rest)


def _split_leading_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """`--json` and `-C DIR` may stand before the verb."""
    end = 0
    while end < len(words) and (words[end] == "--json" or words[end].startswith("-C")):
        end += 2 if words[end] == "-C" else 1
    return words[:end], words[end:]


def _verb_named(name: str) -> Verb:
    if name in VERBS:
        return VERBS[name]
    from difflib import get_close_matches

    close = get_close_matches(name, VERBS, 1)
    guess = f" Did you mean {close[0]}?" if close else ""
    raise BadUsage(f"There is no verb {name!r}.{guess} See `{PROGRAM} --help`.")


def _options(verb: Verb, words: list[str]) -> dict[str, Any]:
    parser = verb_parser(verb)
    try:
        # argparse cannot mix "--" with positionals that stand between flags.
        parsed = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    except BadUsage:
        takes_query = any(option.names == ("query",) for option in verb.options)
        retried = _with_flags_as_query(verb, words) if takes_query else None
        if retried is None:
            raise
        parsed = retried
    options = vars(parsed)
    for key in JOINED:
        if isinstance(options.get(key), list):
            options[key] = " ".join(options[key])
    return options


def _with_flags_as_query(verb: Verb, words: list[str]) -> argparse.Namespace | None:
    """Any text is a query, "--force" too, as long as it cannot be a mistyped flag beside a query."""
    stand_in = [""] if "--" in words else ["--", ""]
    parsed, unknown = verb_parser(verb).parse_known_args(words + stand_in)
    if parsed.query != [""] or not unknown:
        return None
    parsed.query = unknown
    return parsed


def completion_script(shell: str) -> str:
    import shtab

    parser = argparse.ArgumentParser(prog=PROGRAM)
    verbs = parser.add_subparsers()
    for verb in VERBS.values():
        add_options(verbs.add_parser(verb.name, help=verb.summary), verb)
    return shtab.complete(parser, shell)
