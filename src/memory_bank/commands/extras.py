"""Optional parts of the package."""

from importlib.util import find_spec

from memory_bank.bank.errors import Refusal


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise Refusal(
            f"This needs the {extra} extra, memory-bank-cli[{extra}]. In your clone of memory-bank, "
            f"run `scripts/setup --{extra}`."
        )
