"""What each client's payload says that a tool is about to do."""

import json

import pytest

from memory_bank.context.guards import Attempt
from memory_bank.hook.denials import read_attempt
from memory_bank.hook.dialects import claude_code, codex

PATCH = """*** Begin Patch
*** Add File: new.py
+*** Delete File: only-text.py
*** Update File: old name.py\r
*** Move to: moved.py
@@
 *** Update File: only-context.py
*** Delete File: gone.py
*** End Patch"""
PATCHED = ("new.py", "old name.py", "moved.py", "gone.py")


@pytest.mark.parametrize(
    ("tool", "given", "expected"),
    [
        ("Write", {"file_path": "a", "content": ""}, Attempt(("a",))),
        ("MultiEdit", {"file_path": "a", "edits": []}, Attempt(("a",))),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "edit_mode": "delete"}, Attempt(("a.ipynb",))),
        ("Delete", json.dumps({"file_path": "a"}), Attempt(("a",))),
        ("Write", {"file_path": "a", "content": PATCH}, Attempt(("a",))),
        ("apply_patch", {"command": PATCH}, Attempt(PATCHED)),
        ("apply_patch", {"patchText": PATCH}, Attempt(PATCHED)),
        ("apply_patch", {"input": PATCH}, Attempt(PATCHED)),
        ("apply_patch", PATCH, Attempt(PATCHED)),
        ("bash", {"command": "[ -f a ]", "workdir": "web"}, Attempt((), "[ -f a ]", "web")),
        ("shell", {"command": ["sh", "-c", "rm a"]}, Attempt((), "sh -c 'rm a'")),
        ("run_commands", {"commands": "rm a"}, Attempt((), "rm a")),
        ("run_commands", {"commands": '["rm a"]'}, Attempt((), "rm a")),
        ("run_commands", {"commands": [{"command": "rm", "args": ["a b"]}]}, Attempt((), "rm 'a b'")),
        ("run_commands", {"commands": ["cd web", "rm a"]}, Attempt((), "(\ncd web\n)\n(\nrm a\n)")),
        ("run_commands", ["cd web", "rm a"], Attempt((), "(\ncd web\n)\n(\nrm a\n)")),
        ("Read", {"file_path": "a"}, Attempt()),
        ("Skill", {"command": "npm install"}, Attempt()),
        ("TodoWrite", {"path": "a", "content": "b"}, Attempt()),
        ("Bash", None, Attempt()),
        ("Edit", {"file_path": 7}, Attempt()),
        (7, [], Attempt()),
    ],
)
def test_what_a_call_would_do(tool, given, expected):
    assert read_attempt(claude_code.DIALECT, {"tool_name": tool, "tool_input": given}) == expected


@pytest.mark.parametrize(
    ("start", "paths"),
    [
        ("apply_patch", PATCHED),
        ("cd 'my web' && apply_patch", tuple(f"my web/{path}" for path in PATCHED)),
        ("cat > example.txt", ()),
    ],
)
def test_a_patch_in_a_shell_line_counts_only_if_it_is_applied(start, paths):
    payload = {"tool_name": "Bash", "tool_input": {"command": f"{start} <<'EOF'\n{PATCH}\nEOF"}}
    assert tuple(path.replace("\\", "/") for path in read_attempt(codex.DIALECT, payload).paths) == paths
