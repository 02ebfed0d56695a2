"""Write the files that make this repository a plugin, from adapters/ and the version.

Run it with the package installed. The clients run no install step, so the result is committed.
"""

import json
from pathlib import Path

from memory_bank.hook.main import PLUGIN_FLAG
from memory_bank.install.adapters import all_adapters
from memory_bank.install.launcher import EXIT_QUIETLY, PROGRAM, WIDEN_PATH, never_failing
from memory_bank.install.parts import hook_entry
from memory_bank.package import REPOSITORY, VERSION

ROOT = Path(__file__).resolve().parent.parent
# Not the repository's top: a client would copy all of that, and Qwen Code warns of rules/ at every start.
PLUGIN_ROOT = "skill"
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


def hooks_part(client):
    return next(part for part in all_adapters()[client].parts if part.kind == "hooks")


def hooks_file(part, hint, not_in_qwen=()):
    hooks = {}
    for client_event, event in part.events.items():
        last_words = say_once(hint) if client_event == "SessionStart" else ""
        checks = leave_unless(f"command -v {PROGRAM} >/dev/null", last_words)
        if client_event in not_in_qwen:
            checks += leave_unless('[ -z "$QWEN_PROJECT_DIR" ]')
        command = f"{WIDEN_PATH}{EXIT_QUIETLY}{checks}{PROGRAM} hook {event} {PLUGIN_FLAG}"
        if part.denies_on_failure:
            command = never_failing(command, event)
        hooks[client_event] = [hook_entry(part, event, command)]
    return json.loads(part.seed or "{}") | {"hooks": hooks}


def hooks_for_claude_and_qwen():
    """Qwen Code finds a skill outside skills/ only by way of Claude Code's manifest, so they share a file."""
    claude = hooks_part("claude-code")
    qwen = hooks_part("qwen-code")
    matchers = {event: f"{tools}|{qwen.matchers[event]}" for event, tools in claude.matchers.items()}
    shared = claude._replace(events={**claude.events, **qwen.events}, matchers=matchers)
    return hooks_file(shared, USUAL_HINT, not_in_qwen=claude.events.keys() - qwen.events.keys())


def plugin_files():
    """The text of each file, by its path."""
    # No client reads these folders in a project, so opening a checkout starts no hook.
    hooks_by_folder = {
        ".claude-plugin": hooks_for_claude_and_qwen(),
        ".codex-plugin": hooks_file(hooks_part("codex"), USUAL_HINT),
        ".github/plugin": hooks_file(hooks_part("copilot"), {"additionalContext": HINT_FOR_THE_MODEL}),
    }
    documents = {
        ".claude-plugin/marketplace.json": {
            "name": PROGRAM,
            "description": DESCRIPTION,
            "owner": AUTHOR,
            "plugins": [{"name": PROGRAM, "source": f"./{PLUGIN_ROOT}", "description": DESCRIPTION}],
        }
    }
    for folder, hooks in hooks_by_folder.items():
        documents[f"{PLUGIN_ROOT}/{folder}/hooks.json"] = hooks
        documents[f"{PLUGIN_ROOT}/{folder}/plugin.json"] = {
            "name": PROGRAM,
            "version": VERSION,
            "description": DESCRIPTION,
            "author": AUTHOR,
            "license": "MIT",
            "skills": "./mb",
            "hooks": f"./{folder}/hooks.json",
        }
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


if __name__ == "__main__":
    for path, text in plugin_files().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text, encoding="utf-8", newline="\n")
