"""composer.json"""

from memory_bank.base import documents
from memory_bank.codebase.manifests.model import Commands, Manifest, table_at, text_at, versions_in


def read_composer_json(project: str, manifest: Manifest) -> None:
    data = documents.manifest(project, manifest.path)
    manifest.name = text_at(data, "name")
    manifest.libraries = versions_in(table_at(data, "require"))
    manifest.tools = versions_in(table_at(data, "require-dev"))
    manifest.scripts = list(table_at(data, "scripts"))
    php_version = manifest.libraries.pop("php", "")
    manifest.runtime = f"PHP {php_version}"


def commands(project: str, manifest: Manifest) -> Commands:
    scripts = table_at(documents.manifest(project, manifest.path), "scripts")
    found = {}
    if manifest.is_at_top or "phpunit/phpunit" in manifest.tools:
        found["test"] = "vendor/bin/phpunit"
    for name in ("build", "test", "lint"):
        if name in scripts:
            found[name] = f"composer {name}"
    return found
