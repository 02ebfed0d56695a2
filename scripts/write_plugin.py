"""Write the files that make this repository a plugin, from adapters/ and the version.

Run it with the package installed. The clients run no install step, so the result is committed.
"""

import json
from pathlib import Path

from memory_bank.hook.main import PLUGIN_FLAG
from memory_bank.install.adapters import all_adapters
from memory_bank.install.launcher import EXIT_QUIETLY, PROGRAM, WIDEN_PATH
from memory_bank.install.parts import hook_entry
from memory_bank.package import REPOSITORY, VERSION

ROOT = Path(__file__).resolve().parent.parent
DESCRIPTION = "One project memory for every AI coding agent: Markdown in git, no server, no account."
AUTHOR = {"name": PROGRAM}
GET_THE_PROGRAM = f"pipx install git+{REPOSITORY}"
HINT = f"The memory-bank plugin needs its program. Run {GET_THE_PROGRAM} and start a new chat."
HINT_FOR_THE_MODEL = f"Tell the user this once, and do not install it unasked: {HINT}"
USUAL_HINT = {
    "systemMessage": HINT,
    "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": HINT_FOR_THE_MODEL},
}
# Qwen Code has no folder for a plugin's data.
MARKS = "${CLAUDE_PLUGIN_DATA:-$HOME/.cache/memory-bank}"


def leave_unless(condition, last_words=""):
    """Shell code that ends the hook quietly. PowerShell has no eval, and goes on to the program.

    It reads the payload, since a client that cannot finish writing that counts the hook as failed.
    """
    return f"eval '{condition} || {{ cat >/dev/null; {last_words}exit; }}'; "


def say_once(reply):
    """It is no script file, because Qwen Code points ${CLAUDE_PLUGIN_ROOT} at a clone that it deletes."""
    quoted = json.dumps(json.dumps(reply))
    return f'marks="{MARKS}"; (mkdir -p "$marks" && mkdir "$marks/told") 2>/dev/null && echo {quoted}; '


def hook_command(client_event, event, hint):
    last_words = say_once(hint) if client_event == "SessionStart" else ""
    needs_program = leave_unless(f"command -v {PROGRAM} >/dev/null", last_words)
    return f"{WIDEN_PATH}{EXIT_QUIETLY}{needs_program}{PROGRAM} hook {event} {PLUGIN_FLAG}"


def hooks_part(client):
    return next(part for part in all_adapters()[client].parts if part.kind == "hooks")


def hooks_file(part, hint):
    hooks = {
        client_event: [hook_entry(part, event, hook_command(client_event, event, hint))]
        for client_event, event in part.events.items()
    }
    return {"hooks": hooks}


def plugin_files():
    """The text of each file, by its path."""
    # No client reads these folders in a project, so opening a checkout starts no hook.
    hooks_by_folder = {
        ".claude-plugin": hooks_file(hooks_part("claude-code"), USUAL_HINT),
        ".codex-plugin": hooks_file(hooks_part("codex"), USUAL_HINT),
    }
    documents = {
        ".claude-plugin/marketplace.json": {
            "name": PROGRAM,
            "description": DESCRIPTION,
            "owner": AUTHOR,
            "plugins": [{"name": PROGRAM, "source": "./", "description": DESCRIPTION}],
        }
    }
    for folder, hooks in hooks_by_folder.items():
        documents[f"{folder}/hooks.json"] = hooks
        documents[f"{folder}/plugin.json"] = {
            "name": PROGRAM,
            "version": VERSION,
            "description": DESCRIPTION,
            "author": AUTHOR,
            "license": "MIT",
            "skills": "./skill/mb",
            "hooks": f"./{folder}/hooks.json",
        }
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


if __name__ == "__main__":
    for path, text in plugin_files().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(text, encoding="utf-8", newline="\n")
