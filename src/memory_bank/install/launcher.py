"""How a client's config names this program."""

import os
import re
import shlex
import shutil
import sys

PROGRAM = "memory-bank"
HOOK_TIMEOUT_SECONDS = 10
# Where pipx, uv, scripts/setup and Homebrew put it. Clients started from a dock have none of these on PATH.
USUAL_FOLDERS = ("$HOME/.local/bin", "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin")
_USUAL_PATH = ":".join(f'"{folder}"' if "$" in folder else folder for folder in USUAL_FOLDERS)
WIDEN_PATH = f'export PATH="$PATH":{_USUAL_PATH}; '
# PowerShell has no eval and goes on, whereas a bare `trap` would be a syntax error there.
EXIT_QUIETLY = "eval \"trap 'exit 0' EXIT\"; "
# Another tool of the same name exits 2 on a verb that it does not know, and that is no denial.
EXIT_ONLY_TO_DENY = (
    rf"""eval 'trap "[ \$? = 2 ] && {PROGRAM} hook --help >/dev/null 2>&1 && exit 2; exit 0" EXIT'; """
)
THEN_SUCCEED = "; exit 0"  # in PowerShell too
SHELL_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s'"&|;])+"""


def find_launcher(recorded: str = "") -> str:
    """The running program's path with links left alone: an upgrade keeps the link and changes its target."""
    invoked = os.path.abspath(sys.argv[0])
    beside_python = os.path.join(os.path.dirname(sys.executable), PROGRAM)
    program = invoked if os.path.basename(invoked).startswith(PROGRAM) else beside_python
    running = shutil.which(program) or shutil.which(f"{beside_python}.exe") or beside_python
    for known in (recorded, shutil.which(PROGRAM)):
        if known and os.path.realpath(known) == os.path.realpath(running):
            return os.path.abspath(known)
    return os.path.abspath(running)


def shell_word(launcher: str, windows: bool = os.name == "nt") -> str:
    if not windows:
        return shlex.quote(launcher)
    # Git Bash eats backslashes, and PowerShell rejects a command that starts with a quote. Forward slashes,
    # with quotes around single folders only, suit both of them and cmd.
    drive, *folders = launcher.replace("\\", "/").split("/")
    quoted = [folder if re.fullmatch(r"[\w.~-]*", folder) else f'"{folder}"' for folder in folders]
    return "/".join([drive, *quoted])


def hook_command(
    launcher: str, event: str, windows: bool = os.name == "nt", *, denies_by_exit: bool = False
) -> str:
    """The same string for every client: Cursor drops a Claude Code hook only if it equals one of its own.

    With no launcher the command is for a team to commit. It names no one's folders, stays quiet for a
    teammate without the program, and still reaches the program in PowerShell. The program comes last,
    because Cursor appends the payload as a here-document.
    """
    if launcher:
        return f"{shell_word(launcher, windows)} hook {event}"
    trap = EXIT_ONLY_TO_DENY if denies_by_exit and event == "pre-tool" else EXIT_QUIETLY
    return f"{WIDEN_PATH}{trap}{PROGRAM} hook {event}"


def never_failing(command: str, event: str) -> str:
    """For a client that denies a call when its hook fails, as it does once the program is gone."""
    return command + THEN_SUCCEED if event == "pre-tool" else command


def is_hook_command(command: object) -> bool:
    preamble = rf"export PATH=\S+; (?:{re.escape(EXIT_QUIETLY)}|{re.escape(EXIT_ONLY_TO_DENY)})"
    events = "session-start|subagent-start|prompt|pre-tool|tool|stop"
    pattern = rf"(?:{preamble})?({SHELL_WORD}) hook (?:{events})(?:{THEN_SUCCEED})?"
    match = re.fullmatch(pattern, command) if isinstance(command, str) else None
    return bool(match and re.search(rf"{PROGRAM}(\.exe)?['\"]?$", match[1], re.IGNORECASE))
