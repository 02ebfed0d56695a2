"""How a verb is described: enough to parse it, document it and find its command."""

import argparse
from collections.abc import Callable, Sequence

from memory_bank.base.light_typing import Any, NamedTuple


class Option(NamedTuple):
    names: tuple[str, ...]
    help: str | Callable[[], str]  # a function where the text costs too much to make for every command
    settings: dict[str, Any]  # for argparse's add_argument

    def help_text(self) -> str:
        return self.help if isinstance(self.help, str) else self.help()


class Verb(NamedTuple):
    name: str
    summary: str
    # "module" or "module:function" under commands, which gets the options as keyword arguments.
    # Empty for the verbs that the command line serves itself.
    target: str
    options: Sequence[Option] = ()
    examples: Sequence[str] = ()
    # Used in place of this verb when the first word after it is the key, as in `plan close`.
    variants: dict[str, "Verb"] = {}  # noqa: RUF012
    preset: dict[str, str] = {}  # arguments that the verb fixes  # noqa: RUF012


def option(*names: str, help: str | Callable[[], str], **settings: Any) -> Option:
    return Option(names, help, settings)


def flag(*names: str, help: str, **settings: Any) -> Option:
    return option(*names, help=help, action="store_true", **settings)


def repeated(name: str, dest: str, metavar: str, help: str) -> Option:
    return option(name, help=help, dest=dest, metavar=metavar, action="append", default=[])


class InOrder(argparse.Action):
    """Collects several flags in one list as (flag, value), because their order carries meaning."""

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, [*earlier, (option_string.lstrip("-"), values)])


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number")
    return int(text)
