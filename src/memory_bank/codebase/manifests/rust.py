"""Cargo.toml"""

from typing import Any

from memory_bank.base import documents
from memory_bank.base.documents import dig
from memory_bank.codebase.manifests.model import Manifest, Versions, table_at, text_at, versions_in

COMMANDS = {"build": "cargo build", "test": "cargo test", "lint": "cargo clippy"}


def read_cargo_toml(project: str, manifest: Manifest) -> None:
    data = documents.manifest(project, manifest.path)
    workspace = table_at(documents.manifest(project, "Cargo.toml"), "workspace")
    # A value that is no text, such as `edition.workspace = true`, stands for the workspace's.
    own = {key: value for key, value in table_at(data, "package").items() if isinstance(value, str)}
    package = table_at(workspace, "package") | own
    manifest.name = text_at(package, "name")
    manifest.about = text_at(own, "description")
    manifest.runtime = f"Rust {package.get('rust-version', '')}"
    if "edition" in package:
        manifest.runtime += f" (edition {package['edition']})"

    shared = versions_in(table_at(workspace, "dependencies"))
    dependencies = table_at(data, "workspace", "dependencies") | table_at(data, "dependencies")
    manifest.libraries = _versions(dependencies, shared)
    manifest.tools = _versions(table_at(data, "dev-dependencies"), shared)
    manifest.members = list(dig(data, "workspace", "members") or ())


def _versions(table: dict[str, Any], shared: Versions) -> Versions:
    return {name: version or shared.get(name, "") for name, version in versions_in(table).items()}
