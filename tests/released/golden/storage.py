"""How a golden project's files are kept in this repository, and laid out again.

A stored name hides what the file is from git, the linters and the coding clients: `.claude/settings.json`
is kept as `dot_claude/settings.json.golden`. Paths of the making machine are kept as `@@NAME@@`.
"""

import hashlib
import json
import os
import re
from pathlib import Path

from support import write

DOT = "dot_"
PLAIN = ".golden"
EXECUTABLE = ".golden-x"


def placeholders(project):
    slug = re.sub("[^A-Za-z0-9]", "-", str(project.root))  # as clients name a project's transcript folder
    return {
        "@@PROJECT@@": project.root.as_posix(),
        "@@PROJECT_SLUG@@": slug,
        "@@TRIMMED_SLUG@@": slug.strip("-"),
        "@@HOME@@": project.home.as_posix(),
        "@@LAUNCHER@@": project.program.as_posix(),
    }


def replaced(text, replacements):
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def replaced_in_bytes(data, replacements):
    return replaced(data, {old.encode(): new.encode() for old, new in replacements.items()})


def store(files, top, stored, values):
    """Keep the files, which are below `top`, in the folder `stored`."""
    hidden = {value: placeholder for placeholder, value in values.items()}
    for file in files:
        parts = [re.sub(r"^\.", DOT, replaced(part, hidden)) for part in file.relative_to(top).parts]
        parts[-1] += EXECUTABLE if os.access(file, os.X_OK) else PLAIN
        write(stored.joinpath(*parts), replaced_in_bytes(file.read_bytes(), hidden))


def lay_out(stored, top, values):
    """Write what `store` kept, with the placeholders filled in."""
    for file in stored.rglob(f"*{PLAIN}*"):
        name = file.relative_to(stored).with_suffix("")
        parts = [re.sub(f"^{DOT}", ".", replaced(part, values)) for part in name.parts]
        laid = write(Path(top, *parts), replaced_in_bytes(file.read_bytes(), values))
        if file.suffix == EXECUTABLE:
            laid.chmod(0o755)


def install_digest(value):
    """How an install record of format 1 identifies a thing that was written."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
