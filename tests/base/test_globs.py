import pytest

from memory_bank.base.globs import matches

PATHS = [
    "a.sql",
    "db/a.sql",
    "db/migrations/001.sql",
    "db/migrations/old/002.py",
    "web/db/b.sql",
    "web/.env",
    "docs/db",
    "docs/A.SQL",
]
PATTERNS = """*.sql /*.sql db db/ /db db/*.sql db/** db/**/*.sql **/db/*.sql db/* db/*/ **/old .env * ?.sql
    [ab].sql [!a].sql [^a].sql 00[1-2].* db/**/old/** migrations/** docs/db/**"""


def test_it_agrees_with_git(project):
    for path in PATHS:
        project.write(path, "")
    for pattern in PATTERNS.split():
        ignored = project.git("ls-files", "--others", "--ignored", f"--exclude={pattern}").split()
        assert {path for path in PATHS if matches(pattern, path)} == set(ignored), pattern


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("app/[id]/**", "app/[id]/page.tsx", True),
        ("build/", "build/", True),
        ("build/**", "build/", False),
        ("", "a", False),
        ("[", "a", False),
        ("**/a/" * 40 + "b", "a/" * 200 + "c", False),
    ],
)
def test_brackets_folders_and_odd_patterns(pattern, path, expected):
    assert matches(pattern, path) is expected
