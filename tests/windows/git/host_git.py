"""A git.exe for Wine that runs the host's git. Wine starts Linux programs but cannot wait for them."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

READS_STDIN = ("--stdin", "--stdin-paths", "--batch", "--batch-check", "-")


def host(word):
    """Wine's drive Z: is the host's root."""
    word = str(word).replace("=nul", "=/dev/null")
    return word[2:].replace("\\", "/") if re.match(r"(?i)z:[\\/]", word) else word


def main():
    with tempfile.TemporaryDirectory(dir="Z:/tmp", ignore_cleanup_errors=True) as scratch:
        given, out, err, code, script = (Path(scratch, name) for name in ("in", "out", "err", "code", "run"))
        given.write_bytes(sys.stdin.buffer.read() if set(READS_STDIN) & set(sys.argv) else b"")
        kept = [f"{name}={host(value)}" for name, value in os.environ.items() if name.startswith("GIT_")]
        home = f"HOME={host(os.environ.get('USERPROFILE', scratch))}"
        git = shlex.join(["env", "-i", "PATH=/usr/bin:/bin", home, *kept, "git", *map(host, sys.argv[1:])])
        lines = f"cd {shlex.quote(host(os.getcwd()))} && {git} <{host(given)} >{host(out)} 2>{host(err)}\n"
        script.write_bytes(f"PATH=/usr/bin:/bin\n{lines}echo $? >{host(code)}\n".encode())
        with suppress(OSError):
            subprocess.Popen(["Z:/bin/sh", host(script)])
        while not (code.exists() and code.read_text()):
            time.sleep(0.005)
        sys.stdout.buffer.write(out.read_bytes())
        sys.stderr.buffer.write(err.read_bytes())
        return int(code.read_text())
