"""What a command was for, and how it went."""

import random

import pytest

from memory_bank.history.outcomes import diagnostic, essence, failed, purpose

# A command, the end of a run that fails, and the end of one that passes.
RUNNERS = [
    ("pytest -q", "1 failed, 3 passed in 0.2s", "==== 4 passed, 1 xfailed in 0.2s ===="),
    ("python -m unittest", "Ran 2 tests\n\nFAILED (errors=1)", "Ran 2 tests in 0.1s\n\nOK"),
    ("npx jest", "Tests:       1 failed, 2 passed, 3 total", "Tests:       1 skipped, 2 passed, 3 total"),
    ("npx vitest run", "  Tests  \x1b[31m2 failed\x1b[0m | 1 passed (3)", "  Tests  3 passed (3)"),
    ("npx mocha", "  2 passing (4ms)\n  1 failing", "  3 passing (4ms)"),
    ("bun test", " 2 pass\n 1 fail", " 3 pass\n 0 fail"),
    ("node --test", "# pass 2\n# fail 1", "ℹ pass 3\nℹ fail 0"),
    ("go test ./...", "ok  \tshop/a\t0.1s\nFAIL", "ok  \tshop/a\t(cached)"),
    ("cargo test", "test result: FAILED. 1 passed; 1 failed", "test result: ok. 2 passed; 0 failed"),
    ("bundle exec rspec", "3 examples, 1 failure", "3 examples, 0 failures"),
    ("vendor/bin/phpunit", "FAILURES!\nTests: 2, Failures: 1.", "OK (2 tests, 3 assertions)"),
    ("mvn -q clean test", "[INFO] BUILD FAILURE", "[INFO] BUILD SUCCESS"),
    ("./gradlew :app:test", "BUILD FAILED in 2s", "BUILD SUCCESSFUL in 2s"),
    ("dotnet test", "Failed!  - Failed:     1, Passed: 2", "Passed!  - Failed:     0, Passed: 3"),
    ("tsc", "a.ts(1,2): error TS2304: Cannot find name 'x'.", "Found 0 errors."),
    ("eslint .", "✖ 2 problems (1 error, 1 warning)", "✖ 1 problem (0 errors, 1 warning)"),
    ("ruff check", "Found 2 errors.", "All checks passed!"),
    (
        "mypy",
        "Found 1 error in 1 file (checked 2 source files)",
        "Success: no issues found in 2 source files",
    ),
    ("turbo run test", "web:test:  1 fail", " Tasks:    2 successful, 2 total"),
    ("make test", "make: *** [Makefile:2: test] Error 1", "2 passed in 0.1s"),
]


@pytest.mark.parametrize(("command", "failing", "passing"), RUNNERS)
def test_a_hidden_status_is_judged_by_the_runners_verdict(command, failing, passing):
    for ending, status in (
        (" 2>&1 | tail -5", False),
        (" || true", False),
        ("; echo end", False),
        ("", None),
    ):
        assert failed(command + ending, status, failing) is True
        assert failed(command + ending, status, passing) is False
        assert failed(command + ending, status, "collecting…") is None


@pytest.mark.parametrize(
    ("command", "status", "output", "expected"),
    [
        ("cd api && pytest", True, "", True),
        ("pytest && echo fine", False, "", False),
        ("pytest -k 'a|b'", False, "", False),
        ("set -o pipefail; pytest | tail", False, "", False),
        ("bash -c 'pytest | tail'", False, "", None),
        ("(cd api && pytest) | tail", False, "", None),
        ("pytest; ruff check", False, "1 failed in 1s\nAll checks passed!", True),
        ("pytest &", False, "", None),
        ("pytest | grep FAILED", True, "", None),
        ("pytest | tail", False, "t.py::test_error PASSED\n1 passed in 0.1s", False),
        ("pytest -s | tail", False, "Traceback (most recent call last):\n1 passed in 0.1s", False),
        ("pytest && git push", True, "2 passed in 0.1s\nfatal: no remote", None),
        ('tsc; echo "exit: $?"', False, "exit: 0", False),
        ('tsc; echo "exit: $?"', False, "exit: 2", True),
        ("go test ./... | head -1", False, "ok  \tshop/a\t0.1s", None),
        ("go test ./... | grep ok", False, "ok  \tshop/a\t0.1s", None),
        ("ruff check | tail; tsc | tail", False, "All checks passed!", None),
        ("cat log | grep error", False, "a.c:1:2: error: no\n1 failed in 1s", False),
        ("grep -r needle .", True, "", None),
        ("cat gone", True, "cat: gone: No such file or directory", True),
        ("python run.py | tail", False, "Traceback (most recent call last):\nKeyError: 1", True),
        ("pytest 2>&1 | tail", False, "bash: line 1: pytest: command not found", True),
        ("git push 2>&1 | tail", False, "fatal: no remote", True),
    ],
)
def test_the_status_counts_only_where_it_is_the_real_commands(command, status, output, expected):
    assert failed(command, status, output) is expected


PURPOSES = {
    "test": "cd a && CI=1 timeout 60 uv run --with x pytest\nnpm run test:ci\nmise run test\n"
    "bash -lc 'go test'\npnpm --filter api test\nmake lint test\n.venv/bin/python -m pytest\n"
    "ruff check && ./scripts/test.sh",
    "check": "make check\nbun verify\nnpx -y tsc --noEmit | head\ncargo clippy\nyarn workspace web build",
    "look": "cd a && git -C b diff | head\ngrep -r 'pytest; x > y' . 2>/dev/null\nwhich pytest\nsed -n 1p a",
    "other": "npm ci\npip install pytest\ngit commit -m 'make test'\nsed -i s/a/b/ c\ncat a > b\n"
    "ls | xargs rm",
}


@pytest.mark.parametrize("expected", PURPOSES)
def test_purpose(expected):
    assert [line for line in PURPOSES[expected].split("\n") if purpose(line) != expected] == []


def test_a_heredoc_is_no_command():
    assert purpose("cat > notes <<'END'\npytest\nEND") == "other"
    assert purpose("cat > t.py <<END\nit's\nEND\npytest") == "test"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pytest -q 2>&1 | grep -v x | tail -5; echo $?", "pytest -q"),
        ("cd a && make 2>&1 | tee log && make test > out || true", "cd a && make && make test"),
        ("pytest -k 'a | tail 2>&1'", "pytest -k 'a | tail 2>&1'"),
        ("cat log | grep error", "cat log | grep error"),
        ("python - <<'END'\nprint(1)\nEND", "python - <<'END'"),
        ('node -e "one()\ntwo()"', 'node -e "one()'),
        ("echo a > b", "echo a > b"),
    ],
)
def test_essence(command, expected):
    assert essence(command) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Exit code 1\nwarning: cannot lock\n\x1b[31mfatal:\x1b[0m bad ref", "fatal: bad ref"),
        ('Traceback (most recent call last):\n  File "a"\n    raise Error(x)\nshop.Gone: 7', "shop.Gone: 7"),
        (
            "=== FAILURES ===\n>  assert a\nE   assert 1 == 2\nFAILED t.py::a\n1 failed in 1s",
            "E assert 1 == 2",
        ),
        ("FAILED t.py::test_a - KeyError\n1 failed in 1s", "FAILED t.py::test_a - KeyError"),
        ("[lint] $ vet\n[lint] ERROR task failed\na.go:1:2: undefined: x", "a.go:1:2: undefined: x"),
        ("Error: logged\n--- FAIL: TestPay (0.1s)\nFAIL", "--- FAIL: TestPay (0.1s)"),
        ('npm error code 1\nnpm error Missing script: "x"', 'npm error Missing script: "x"'),
        ("Exit code 1\n 3 pass\n 1 fail\nRan 4 tests across 1 file.", ""),
    ],
)
def test_diagnostic(output, expected):
    assert diagnostic(output) == expected


def test_no_line_however_broken_raises():
    chance = random.Random(1)
    pieces = [
        *"'\"`(){}|&;\n\\#>",
        "$(",
        "<<E",
        "bash -c",
        "npx",
        "npm",
        "run",
        "git",
        "--",
        "''",
        "a=",
        "echo $?",
    ]
    for _ in range(1500):
        line = chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randrange(8)))
        assert failed(line, None, "") is None
        assert "\n" not in essence(line)
