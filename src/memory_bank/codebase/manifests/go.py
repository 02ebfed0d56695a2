"""go.mod and go.work"""

import re

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import Manifest, first_match

COMMANDS = {"build": "go build ./...", "test": "go test ./...", "lint": "go vet ./..."}
DIRECT_REQUIREMENT = r"(?m)^(?:require)?[ \t]+([\w.-]+\.[\w./-]+) (v\S+)[ \t\r]*(?://(?! indirect).*)?$"
USED_FOLDER = r"(?m)^(?:use)?[ \t]+(\.[\w./-]*)\s*$"


def read_go_mod(project: str, manifest: Manifest) -> None:
    text = project_text(project, manifest.path)
    manifest.name = first_match(r"(?m)^module\s+(\S+)", text)
    manifest.runtime = "Go " + first_match(r"(?m)^go\s+(\S+)", text)
    manifest.libraries = dict(re.findall(DIRECT_REQUIREMENT, text))
    manifest.members = re.findall(USED_FOLDER, text)


def short_name(module: str) -> str:
    """`api` for example.com/acme/api/v2."""
    return re.sub(r"/v\d+$", "", module).rpartition("/")[2]
