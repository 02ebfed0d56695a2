"""The commands' messages, for someone who has a page before them and no command line."""

import errno
import re

from memory_bank.bank.wording import Translator
from memory_bank.base.errors import explain

QUOTED = r"`[^`]*`|(?<!\w)'[^']*'|\"[^\"]*\"|“[^”]*”"
FLAG = r"(?<![\w-])--([a-z][a-z-]*)"
# The page has no button for these, so advice to run them stands.
COMMAND = r"`memory-bank (?!init|doctor|install|migrate|semantic)"


def for_the_page(message: str, _: Translator) -> str:
    """A message that the page has no words of its own for keeps its cause, with a flag as the name of its
    field, and loses the advice on what to type next."""
    for pattern, wording in _own_words(_).items():
        if found := re.match(pattern, message):
            values = found.groupdict()
            if "names" in values:
                values["names"] = values["names"].replace(" or ", _(" or "))
            return wording.format(**values)
    cause, *advice = _sentences(message)
    cause = re.sub(f"{QUOTED}|{FLAG}", lambda found: f"“{found[1]}”" if found[1] else found[0], cause)
    return " ".join([cause, *(sentence for sentence in advice if not _is_for_a_terminal(sentence))])


def explain_on_the_page(error: OSError, _: Translator) -> str:
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return _("Permission denied or read-only: {path}", path=error.filename or error.strerror)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return _("No space is left on the disk. Free some, and try again.")
    return explain(error)


def _own_words(_: Translator) -> dict[str, str]:
    """For what a person often meets here, by how the command's message starts."""
    return {
        r"Nothing has the ID (?P<name>.*?)\. `": _(
            "There is no record {name}. It may have been moved or deleted."
        ),
        r"No task has the ID (?P<name>.*?)\. `": _("There is no task {name}. It may have been deleted."),
        r"No waiting candidate has the ID (?P<name>.*?)\. `": _(
            "Candidate {name} is no longer waiting. It may have been promoted or dismissed."
        ),
        r"Capture is turned off": _("Capture is turned off. Turn it on under Set-up."),
        r"The \w+ is empty\. Give it": _("Nothing was saved: a field that needs words is empty."),
        r"The \w+ is over the limit of (?P<limit>[\d,]+) bytes\. Shorten": _(
            "Nothing was saved: a field is over its limit of {limit} bytes. Shorten it."
        ),
        r"--(code|about) (?P<path>.*) is not inside the project": _(
            "`{path}` is not inside the project. Name one of its files or folders."
        ),
        r"(--about )?(?P<path>\S+) does not exist\. Did you mean (?P<names>.*)\?": _(
            "`{path}` does not exist. Did you mean {names}?"
        ),
        r"(--about )?(?P<path>\S+) does not exist\. Give a path": _(
            "`{path}` does not exist. Give a path from the top of the project."
        ),
        r"--about takes a file": _("Name a file, a folder or a glob, not a definition."),
        r"A global record is read in every project": _(
            "A global record is read in every project, so it cannot name this one's files. Make it private."
        ),
        r"A secret was redacted: (?P<mark>\S+) stands .* put (?P<allow>.*) on its line": _(
            "A secret was redacted: {mark} stands in its place. If it is none, put {allow} on its line."
        ),
        r"It has only one source\.": _("It has only one source."),
    }


def _sentences(message: str) -> list[str]:
    sentences = []
    start = 0
    for found in re.finditer(rf"{QUOTED}|((?<=[.?])\s+|\n)", message):
        if found[1]:
            sentences.append(message[start : found.start()])
            start = found.end()
    return [*sentences, message[start:]]


def _is_for_a_terminal(sentence: str) -> bool:
    return bool(re.search(COMMAND, sentence) or re.search(FLAG, re.sub(QUOTED, "", sentence)))
