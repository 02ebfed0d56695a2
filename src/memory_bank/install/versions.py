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
    path = os.pathsep.join(filter(os.path.isabs, env.get("PATH", "").split(os.pathsep)))
    for name in adapter.programs:
        if program := shutil.which(name, path=path):
            number = re.search(NUMBER, _package_versions(program) or _printed_version(program))
            return number[0] if number else ""
    return ""


def _package_versions(program: str) -> str:
    """Its package says so without starting it, which takes some clients seconds."""
    versions = []
    for folder in ancestors(os.path.dirname(os.path.realpath(program)))[:3]:
        if "node_modules" in folder:
            versions.append(read_json(os.path.join(folder, "package.json")).get("version"))
    return " ".join(str(version) for version in versions if version)


def _printed_version(program: str) -> str:
    try:
        done = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=5, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")


def is_older_than_tested(adapter: Adapter, version: str) -> bool:
    with suppress(InvalidVersion):
        return bool(adapter.tested) and Version(version) < Version(adapter.tested[0])
    return False
