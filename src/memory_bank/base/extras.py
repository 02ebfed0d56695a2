"""Optional parts of the package."""

from importlib.util import find_spec

from memory_bank.base.errors import Refusal


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(_is_installed, modules)):
        raise Refusal(
            f"This needs the {extra} extra, memory-bank-cli[{extra}]. In your clone of memory-bank, "
            f"run `scripts/setup --{extra}`."
        )


def _is_installed(module: str) -> bool:
    # Any folder of that name on the path is found too, as a package with no origin.
    spec = find_spec(module)
    return bool(spec and spec.origin)
