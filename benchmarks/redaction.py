"""How often a secret gets through, and how often harmless text is changed, beside format 1's patterns.

MB_TEST_DATA=FOLDER python benchmarks/redaction.py [--show]
"""

import re
import sys
import tarfile

import redaction_cases as cases
from public_sets import data_folder, rows_of

from memory_bank.base.redact import redact
from memory_bank.base.redact_format1 import redact_as_format1

VERSIONS = {"first release": redact_as_format1, "now": redact}


def leaks(redactor, marked):
    """Whether any four characters in a row are left of the secret."""
    before, secret, after = re.split("[«»]", marked)
    left = redactor(before + secret + after).removeprefix(before).removesuffix(after)
    return any(secret[start : start + 4] in left for start in range(max(len(secret) - 3, 1)))


def changes(redactor, line):
    return redactor(line) != line


def real_texts():
    """Notes, prompts, commit messages, bug reports, failed commands and banks."""
    for name in ("conversations", "retrieval"):
        for path in sorted(data_folder(name).rglob("*.jsonl")):
            for row in rows_of(path):
                yield from (row[field] for field in ("title", "text", "command", "output") if row.get(field))
    with tarfile.open(data_folder("corpus") / "corpus.tar.gz") as archive:
        for member in archive:
            if member.isfile() and member.name.endswith(".md"):
                yield archive.extractfile(member).read().decode(errors="replace")


def report(name, is_counted, lines):
    print(name)
    for version, redactor in VERSIONS.items():
        counted = [line for line in lines if is_counted(redactor, line)]
        print(f"  {version}: {len(counted) / len(lines):.3%} ({len(counted)} of {len(lines):,})")
        if "--show" in sys.argv:
            for line in counted:
                print(f"    {line.strip()[:200]!r}")


if __name__ == "__main__":
    report("Secrets missed", leaks, cases.SECRETS)
    report("Harmless lines changed", changes, cases.HARMLESS)
    report("Secrets missed, of the later ones", leaks, cases.LATER_SECRETS)
    report("Harmless lines changed, of the later ones", changes, cases.LATER_HARMLESS)
    real_lines = {line for text in real_texts() for line in text.split("\n") if line.strip()}
    report("Real lines changed", changes, sorted(real_lines))
