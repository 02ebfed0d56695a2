"""Taking a shell line apart: its steps, their pipes, and the program that each command really runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MOST_CHARACTERS = 20_000
MOST_DEPTH = 5
HEREDOC = r"""(?ms)(?<!<)(<<-?[ \t]*['"\\]?([A-Za-z_]\w*)[^\n]*)\n.*?(?:^[ \t]*\2[ \t]*$|\Z)"""
QUOTED = r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
TOKEN = rf"(?s){QUOTED}|(?<!\S)#[^\n]*|[<>]&|&>|&&|\|\||\|&|\$?\{{|[()}}|;&\n]"
JOINTS = ("&&", "||", "|", "|&", ";", "&", "\n")
REDIRECTION = r"(?:\d|&)?>>?(?:&[\d-]|\s*[^\s|;&()]+)"
SHELLS = ("sh", "bash", "zsh", "dash")
KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!")
# Each runs the command that follows its own options.
WRAPPERS = (
    r"(?:sudo|env|time|nice|nohup|exec|command(?! -[vV])|g?timeout|stdbuf|xargs|xvfb-run|cross-env|corepack"
    r"|npx|pnpx|bunx|uvx|(?:uv|poetry|pipenv|pdm|hatch|pipx|conda|pixi|coverage) run"
    r"|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|bun x|go tool|(?:python[\d.]*|py) -m)(?= )"
)
# These have options of many kinds, and mark the command with `--`.
WRAPPERS_WITH_DASHES = ("doppler", "dotenv", "dotenvx", "op", "infisical", "aws-vault")
OPTIONS_WITH_VALUE = (
    "-C -F -I -n -p -u --cwd --dir --directory --extra --filter --from --group --package --prefix --project "
    "--python --with --workspace"
)


class Step(NamedTuple):
    """A pipeline."""

    joint: str  # what ties it to the step before: `&&`, `||`, `;` or `&`
    commands: list[str]


def steps_of(line: str) -> list[Step]:
    """As written: what is in brackets or given to another shell stays one command."""
    steps: list[Step] = []
    for joint, command in _commands(line):
        if joint in ("|", "|&") and steps:
            steps[-1].commands.append(command)
        else:
            steps.append(Step(";" if joint == "\n" else joint, [command]))
    return steps


def _commands(line: str) -> Iterator[tuple[str, str]]:
    line = re.sub(HEREDOC, r"\1", line[:MOST_CHARACTERS]).replace("\\\n", " ") + "\n"
    joint = ";"
    start = 0
    depth = 0
    for token in re.finditer(TOKEN, line):
        text = token[0]
        if text in ("(", "{", "${"):
            depth += 1
        elif text in (")", "}"):
            depth = max(depth - 1, 0)
        elif depth == 0 and (text in JOINTS or text.startswith("#")):
            if command := line[start : token.start()].strip():
                yield joint, command
                joint = text if text in JOINTS else ";"
            start = token.end()
    if rest := line[start:].strip():
        yield joint, rest
    elif joint == "&":
        yield joint, ":"  # the line's status is not that of a command left running


def opened_steps(line: str, depth: int = 0) -> list[Step]:
    """With the steps inside brackets and `bash -c` in their place, each piped as the whole was."""
    steps = []
    for step in steps_of(line):
        script = _script_in(step.commands[0])
        if not script or depth == MOST_DEPTH:
            steps.append(step)
            continue
        for number, inner in enumerate(opened_steps(script, depth + 1)):
            joint = step.joint if number == 0 else inner.joint
            steps.append(Step(joint, inner.commands + step.commands[1:]))
    return steps


def _script_in(command: str) -> str:
    if group := re.fullmatch(r"(?s)[({](.*)[)}][^)}]*", command):
        return group[1]
    program, *arguments = words_of(command) or [""]
    if program in SHELLS:
        for number, argument in enumerate(arguments[:-1]):
            if re.fullmatch("-[a-z]*c", argument):
                options = "set -o pipefail; " if "pipefail" in arguments else ""
                return options + arguments[number + 1]
    return ""


def without_redirections(command: str) -> str:
    def kept(found: re.Match[str]) -> str:
        return found[1] or ""

    return re.sub(rf"(?s)({QUOTED})|(?<!\s)\s*{REDIRECTION}", kept, command)


def writes_a_file(command: str) -> bool:
    unquoted = re.sub(f"(?s){QUOTED}", "_", command)
    return any(not re.search("&[\\d-]$|/dev/", found) for found in re.findall(REDIRECTION, unquoted))


def words_of(command: str) -> list[str]:
    """The program's bare name and its arguments, without whatever only starts it."""
    written = re.findall(rf"(?s)(?:{QUOTED}|\$\([^)]*\)|\S)+", without_redirections(command))
    words = [re.sub(r"""(?s)^(['"])(.*)\1$""", r"\2", word) for word in written]
    while words:
        if words[0] in KEYWORDS or re.match(r"\w+=", words[0]):
            del words[0]
            continue
        words[0] = re.sub(r"(?s)^.*[/\\]|\.(?:exe|cmd|bat)$|(?<=\w)@[\w.^~-]+$", "", words[0])
        if wrapper := re.match(WRAPPERS, " ".join(words[:3])):
            words = after_options(words[len(wrapper[0].split()) :])
        elif "--" in words and (words[0] in WRAPPERS_WITH_DASHES or words[1:2] in (["exec"], ["x"])):
            words = words[words.index("--") + 1 :]
        else:
            break
    return words


def after_options(words: list[str]) -> list[str]:
    """From the first word that is no option, no option's value and no duration."""
    start = 0
    while start < len(words) and re.match(r"-|[\d.]+[smh]?$", words[start]):
        start += 2 if words[start] in OPTIONS_WITH_VALUE.split() else 1
    return words[start:]
