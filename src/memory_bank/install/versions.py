"""Which version of a client is on this machine."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

from packaging.version import InvalidVersion, Version

from memory_bank.bank.local import read_json
from memory_bank.base.folders import Environment
from memory_bank.base.git import ancestors
from memory_bank.install.adapter_format import Adapter

NUMBER = r"\d+\.\d+\.\d+"


def client_version(adapter: Adapter, env: Environment) -> str:
    """Its package says so without starting it, which takes some clients seconds."""
    path = os.pathsep.join(filter(os.path.isabs, env.get("PATH", "").split(os.pathsep)))
    program = next(filter(None, (shutil.which(each, path=path) for each in adapter.programs)), None)
    if program is None:
        return ""
    folders = ancestors(os.path.dirname(os.path.realpath(program)))[:3]
    said = [
        read_json(os.path.join(each, "package.json")).get("version")
        for each in folders
        if "node_modules" in each
    ]
    if not any(said):
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocess.run(
                [program, "--version"], input=b"", capture_output=True, timeout=5, check=False
            )
            said = [done.stdout.decode(errors="replace")]
    found = re.search(NUMBER, " ".join(map(str, said)))
    return found[0] if found else ""


def is_older_than_tested(adapter: Adapter, version: str) -> bool:
    with suppress(InvalidVersion):
        return bool(adapter.tested) and Version(version) < Version(adapter.tested[0])
    return False
