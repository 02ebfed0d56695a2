"""The files and the errors that a passage names, by which its record comes back."""

import os
import re

from memory_bank.bank.foreign.instructions import NAMES, expanded
from memory_bank.bank.model import Entry
from memory_bank.bank.symptoms import QUOTED, SOURCE, symptom_links
from memory_bank.base.error_words import CODE, codes_in, sounds_wrong
from memory_bank.base.files import is_inside, relative
from memory_bank.base.globs import is_glob
from memory_bank.base.markdown import prose_lines

# A record about one of these would come up with nearly every file.
TOO_WIDE = (".", "src", "lib", "app", "apps", "packages", "source", ".git", ".memory-bank", *NAMES)
PATH_WORD = r"(?:[\w.@*/-]|\{[\w.,]+\}|\[\w+\])+"
INTRODUCES_ERROR = (
    r"(?i)(?:\b(?:(?:fail|crash|die|exit|abort)\w* with|(?:if|when) you (?:see|get|hit)|error|symptom)"
    r"|报错|提示)[\s:：*]*(?:an? |the )?(?:error |message )?$"
)
PLACEHOLDER = r"""["']?(?:<[\w -]+>|\b[XYN]\b|\.\.\.|…)"""
ERROR_LINE = (
    r"(?:[\w.]*(?:Error|Exception)|(?i:error|fatal|panic))(?:\[\w+\]| \w+\d)?: \S|npm (?:ERR!|error) "
)


def paths_in(prose: str, folder: str, project: str) -> list[str]:
    """Those that the project has, from its top. They count from the folder first."""
    without_commands = re.sub(r"`[^`]*`", lambda span: " " if " " in span[0] else span[0], prose)
    paths = []
    for match in re.finditer(PATH_WORD, re.sub(r"\b\w+://\S+", " ", without_commands), re.ASCII):
        word = match[0].rstrip(".").removeprefix("@")
        is_code = match.string.endswith("`", 0, match.start())
        if not is_code and word.startswith("**"):  # bold
            word = word.strip("*")
        if len(word) < 200 and ("/" in word or "." in word):
            paths += [_in_project(name, folder, project, is_code) for name in expanded(word)]
    return list(dict.fromkeys(path for path in paths if path and path.removesuffix("/**") not in TOO_WIDE))


def _in_project(name: str, folder: str, project: str, is_code: bool) -> str:
    fixed = name.partition("*")[0].rpartition("/")[0] if "*" in name else name
    if not fixed:  # `*.test.ts` names a kind of file, where `*.ts` names most of them
        return name if is_code and is_glob(name) and name.count(".") > 1 else ""
    for base in (folder, ""):
        place = os.path.normpath(os.path.join(project, base, fixed.lstrip("/")))
        if os.path.exists(place) and is_inside(place, project) and place != project:
            return relative(place, project) + name[len(fixed) :]
    return ""


def errors_in(text: str) -> list[str]:
    """The error messages and codes that it quotes, if a command's output could find a record by them."""
    prose = dict(prose_lines(text))
    errors = []
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(ERROR_LINE, line.strip("> \t")):
            errors.append(line.strip("> \t"))
        elif number in prose:
            errors += _quoted_errors(line)
            errors += [code for code in re.findall(CODE, line) if _is_error_code(code, line)]
    # A real message has a value where the quoted one has a placeholder.
    starts = [re.split(PLACEHOLDER, error)[0].strip() for error in errors]
    errors += [start for start in starts if start.count(" ") >= 2]
    return [error for error in dict.fromkeys(errors) if _is_recallable(error)]


def _is_error_code(code: str, line: str) -> bool:
    """One with digits may as well be a ticket or a lint rule, and a signal may be sent on purpose."""
    if not codes_in(code):
        return False
    if code.startswith("SIG"):
        return bool(re.search("(?i)crash|dies|fails with", line))
    return not code[-1].isdigit() or bool(re.search("(?i)error|fail", line))


def _quoted_errors(line: str) -> list[str]:
    errors = []
    for match in re.finditer(QUOTED, line):
        quote = "".join(match.groups("")).strip()
        is_introduced = re.search(INTRODUCES_ERROR, line[: match.start()][-60:])
        words = re.sub(r"(?<!\S)(?:-|\S*[/=<\[])\S*", "", quote)  # `--timeout=5` does not make an error of it
        is_message = len(words.split()) > 2 or not words.isascii() or re.match(ERROR_LINE, quote)
        if is_introduced or (is_message and sounds_wrong(words) and not re.match(SOURCE + "|{", quote)):
            errors.append(quote)
    return errors


def _is_recallable(error: str) -> bool:
    obstacle = Entry(id="", scope="team", path="", line=0, type="obstacle", status="", title=error)
    return any(kind in ("error-phrase", "error-code") for kind, _ in symptom_links(obstacle, ""))
