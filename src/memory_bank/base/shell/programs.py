"""Programs that start other programs, and what they start."""

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
POWERSHELLS = ("powershell", "pwsh")
RUNNER_OPTIONS = (
    "-C -F -p --cwd --dir --directory --env-file --extra --filter --from --group --package --prefix "
    "--project --python --with --workspace"
)
# Each runs the command that follows its own options. These of its options take a value.
WRAPPERS = {
    "sudo": "-u -g -h -p -C -D --user --group --chdir",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "nice": "-n",
    "nohup": "",
    "setsid": "",
    "exec": "-a",
    "command": "",
    "builtin": "",
    "call": "",
    "timeout": "-k -s --signal --kill-after",
    "gtimeout": "-k -s --signal --kill-after",
    "stdbuf": "-i -o -e",
    "watch": "-n",
    "xargs": "-I -n -P -L -d -a -s -E",
    "xvfb-run": "-n -s",
    "cross-env": "",
    "corepack": "",
    "npx": RUNNER_OPTIONS,
    "pnpx": RUNNER_OPTIONS,
    "bunx": RUNNER_OPTIONS,
    "uvx": RUNNER_OPTIONS,
}
# These do so after one of their verbs.
RUNNER_VERBS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda", "pixi", "coverage"), "run"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle"), "exec dlx"),
    "bun": "x",
    "go": "tool",
}
# These have options of many kinds, and mark the command with `--`.
WRAPPERS_WITH_DASHES = ("doppler", "dotenv", "dotenvx", "op", "infisical", "aws-vault")
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace"


def program_name(word: str) -> str:
    """Without its folder, its Windows ending, or the version in `prisma@5`."""
    name = word.replace("\\", "/").rpartition("/")[2]
    if name.lower().endswith((".exe", ".cmd", ".bat")):
        return name[:-4].lower()
    return name.partition("@")[0] or name


def without_version(program: str) -> str:
    return program.rstrip("0123456789.")


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def after_options(words: list[str], with_value: str) -> list[str]:
    """From the first word that is no option, no option's value and no duration."""
    options = with_value.split()
    start = 0
    while start < len(words) and (words[start].startswith("-") or _is_duration(words[start])):
        start += 2 if words[start] in options else 1
    return words[start:]


def _is_duration(word: str) -> bool:
    return word.rstrip("smh").replace(".", "").isdigit()


def wrapped(command: list[str]) -> list[str] | None:
    """The command that this one only starts. None if it is no wrapper."""
    program = program_name(command[0])
    arguments = command[1:]
    if not arguments or (program == "command" and arguments[0] in ("-v", "-V")):
        return None
    if program in WRAPPERS:
        return after_assignments(after_options(arguments, WRAPPERS[program]))
    if program in RUNNER_VERBS:
        verb, *rest = after_options(arguments, RUNNER_OPTIONS) or [""]
        if verb in RUNNER_VERBS[program].split():
            return after_options(rest, RUNNER_OPTIONS + " -n")
    if without_version(program) in ("python", "py") and "-m" in arguments:
        start = arguments.index("-m")
        if not after_options(arguments[:start], "-W -X"):
            return arguments[start + 1 :]
    if "--" in arguments and (program in WRAPPERS_WITH_DASHES or arguments[0] in ("exec", "x")):
        return after_assignments(arguments[arguments.index("--") + 1 :])
    return None


def after_assignments(words: list[str]) -> list[str]:
    start = next((number for number, word in enumerate(words) if not is_assignment(word)), len(words))
    return words[start:]


def script_of(command: list[str]) -> str | None:
    """The line that a shell is given as an argument."""
    program = program_name(command[0])
    if program == "eval":
        return " ".join(command[1:])
    if program not in (*SHELLS, *POWERSHELLS, "cmd"):
        return None
    for number, word in enumerate(command[1:-1], start=2):
        if program not in SHELLS:
            if word.lower() in ("-c", "-command", "/c", "//c", "/k"):
                return " ".join(command[number:])
        elif word.startswith("-") and word[1:].isalpha() and "c" in word:
            return next(iter(after_options(command[number:], "-o")), "")
    return None
