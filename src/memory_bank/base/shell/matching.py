"""Whether a command is the one that some words describe."""

from itertools import groupby

from memory_bank.base.shell.programs import (
    GIT_OPTIONS,
    RUNNER_OPTIONS,
    after_options,
    program_name,
    without_version,
)

# In these, `-rf` is `-r -f`. In `find` or `go` it would be one option.
BUNDLING = ("rm", "cp", "mv", "ln", "git", "chmod", "chown", "docker", "rsync", "curl", "sed", "grep", "tar")
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "cargo")
# After these come names of scripts and packages, and no verb of the package manager.
VERBS_BEFORE_NAMES = ("run", "run-script", "exec", "test", "help", "view", "info", "show", "search", "why")
TEXT_OPTIONS = ("--message", "--grep", "--title", "--body")


def runs(command: list[str], wanted: list[str]) -> bool:
    """Whether it has that program, and then those words in order, with any others between them."""
    if not command or not wanted:
        return False
    program = program_name(command[0])
    wanted_program = program_name(wanted[0])
    # `pip install` means pip3 too, but a rule against bare `python` is often one for `python3`.
    if wanted_program in ("python", "pip") and len(wanted) > 1:
        program = without_version(program)
    if program != wanted_program or _has_other_verb(program, command[1:], wanted[1:]):
        return False
    remaining = iter(_spelled_out(program, command[1:], wanted))
    return all(word in remaining for word in _spelled_out(program, wanted[1:], wanted))


def _has_other_verb(program: str, arguments: list[str], wanted: list[str]) -> bool:
    """`git stash push` is no `git push`, and `npm run install` no `npm install`."""
    if not wanted or wanted[0].startswith("-"):
        return False
    if program == "git":
        return after_options(arguments, GIT_OPTIONS)[:1] != wanted[:1]
    verb = next(iter(after_options(arguments, RUNNER_OPTIONS)), "")
    return program in PACKAGE_MANAGERS and verb in VERBS_BEFORE_NAMES and verb != wanted[0]


def _spelled_out(program: str, arguments: list[str], wanted: list[str]) -> list[str]:
    """One spelling for `-rf` and `-f -r`, and for `--env=x` and `--env x`. Messages are left out."""
    wanted_names = [word.partition("=")[0] for word in wanted]
    is_commit = program == "git" and "commit" in arguments
    words: list[str] = []
    rest = iter(arguments)
    for word in rest:
        name, equals, value = word.partition("=")
        if equals and name.startswith("-") and name in wanted_names:
            words += [word] if value in ("false", "no") else [name, value]
        elif program in BUNDLING and word.startswith("-") and word[1:].isalpha():
            letters, message_option, _ = word[1:].partition("m") if program == "git" else (word[1:], "", "")
            words += ["-" + letter for letter in letters + message_option]
        else:
            words.append(word)
        takes_text = word in TEXT_OPTIONS or (is_commit and words[-1] == "-m" and word.endswith("m"))
        if takes_text and words[-1] not in wanted:
            next(rest, "")
    runs_of_words = groupby(words, key=lambda word: len(word) == 2 and word.startswith("-"))
    return [word for are_letters, run in runs_of_words for word in (sorted(run) if are_letters else run)]
