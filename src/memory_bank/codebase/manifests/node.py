"""package.json"""

import re

from memory_bank.base import documents
from memory_bank.base.documents import dig, project_text
from memory_bank.codebase.manifests.model import (
    Commands,
    Manifest,
    exists,
    first_match,
    table_at,
    text_at,
    versions_in,
)

RUNNER_SIGNS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
}
# `bun test` would start Bun's own test runner, and not the script.
TEST_COMMANDS = {"npm": "npm test", "pnpm": "pnpm test", "yarn": "yarn test", "bun": "bun run test"}
SCRIPTS = ("build", "test", "lint", "typecheck", "dev", "start")
PLACEHOLDER = "no test specified"  # in the script that `npm init` writes


def read_package_json(project: str, manifest: Manifest) -> None:
    data = documents.manifest(project, manifest.path)
    manifest.name = text_at(data, "name")
    manifest.about = text_at(data, "description")
    manifest.runtime = f"Node {dig(data, 'engines', 'node') or ''}"
    manifest.libraries = versions_in(table_at(data, "peerDependencies") | table_at(data, "dependencies"))
    manifest.tools = versions_in(table_at(data, "devDependencies"))
    manifest.scripts = list(table_at(data, "scripts"))
    if isinstance(data.get("bin"), str):
        manifest.add_programs({manifest.name: data["bin"]})
    else:
        manifest.add_programs(table_at(data, "bin"))
    if data.get("main"):
        manifest.entry_points.append(f"the package's main module is `{data['main']}`")
    manifest.members = list(dig(data, "workspaces", "packages") or data.get("workspaces") or ())
    manifest.members += _pnpm_members(project_text(project, manifest.beside("pnpm-workspace.yaml")))


def _pnpm_members(workspace: str) -> list[str]:
    packages = first_match(r"(?ms)^packages:(.*?)(?=^\w|\Z)", workspace)
    return re.findall(r"""(?m)^\s*- ["']?([^\s"']+)""", packages)


def commands(project: str, manifest: Manifest) -> Commands:
    data = documents.manifest(project, manifest.path)
    runner = _runner(project, declared=text_at(data, "packageManager").partition("@")[0])
    found = {}
    for name in SCRIPTS:
        script = dig(data, "scripts", name)
        if isinstance(script, str) and PLACEHOLDER not in script:
            found[name] = TEST_COMMANDS[runner] if name == "test" else f"{runner} run {name}"
    return found


def _runner(project: str, declared: str) -> str:
    # The answer is run in a shell, so it is never the manifest's own text.
    if declared in TEST_COMMANDS:
        return declared
    for sign, runner in RUNNER_SIGNS.items():
        if exists(project, sign):
            return runner
    return "npm"
