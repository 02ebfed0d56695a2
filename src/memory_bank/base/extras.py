"""Optional parts of the package, and how to get them."""

import json
import os
import sys
from importlib.util import find_spec

from memory_bank.base.errors import Refusal
from memory_bank.package import DISTRIBUTION, REPOSITORY

MODULES = {"mcp": ("mcp",), "semantic": ("onnxruntime", "tokenizers", "huggingface_hub")}


def require_extra(extra: str) -> None:
    if not _has_extra(extra):
        raise Refusal(f"This needs the {extra} extra. {_how_to_add(extra)}")


def _has_extra(extra: str) -> bool:
    return all(map(_is_installed, MODULES[extra]))


def _is_installed(module: str) -> bool:
    # Any folder of that name on the path is found too, as a package with no origin.
    spec = find_spec(module)
    return bool(spec and spec.origin)


def _how_to_add(extra: str) -> str:
    """In the way that this copy was installed. Never by name alone: we publish to no package index."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    source = _source()
    if source.startswith("file:"):
        path = url2pathname(urlsplit(source).path)
        if os.path.isfile(os.path.join(path, "scripts", "setup")):
            return f"In {path}, run `scripts/setup --{extra}`."
        if not os.path.isfile(path):  # a deleted download, or the folder that Homebrew built in
            source = f"git+{REPOSITORY}"
    # uv removes the extras that are not named again.
    extras = ",".join(name for name in MODULES if name == extra or _has_extra(name))
    return f'Run `{_install_command()} "{DISTRIBUTION}[{extras}] @ {source}"`.'


def _source() -> str:
    """The address that this copy came from, as its installer recorded it (PEP 610)."""
    from importlib.metadata import distributions

    for distribution in distributions(name=DISTRIBUTION):
        if recorded := distribution.read_text("direct_url.json"):
            origin = json.loads(recorded)
            if "vcs_info" not in origin:
                return str(origin["url"])
            revision = origin["vcs_info"].get("requested_revision")
            return f"git+{origin['url']}@{revision}" if revision else f"git+{origin['url']}"
    return f"git+{REPOSITORY}"


def _install_command() -> str:
    if os.path.exists(os.path.join(sys.prefix, "uv-receipt.toml")):
        return "uv tool install --compile-bytecode"
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        return "pipx install --force"
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install"
