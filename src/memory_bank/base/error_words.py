"""The words of an error message, without what differs each time. Records and outputs are read alike."""

import errno
import re
from functools import cache, lru_cache

from memory_bank.base.names import is_within

# Programs and people put these in or leave them out, and mean the same.
LABELS = """
    a an the is are was were be been has have had error err erro fatal exception panic uncaught
    unhandled warning warn caused e fail fails failed failing failure sh bash zsh dash eval line stderr npm
"""
# Any program's errors say these, so they do not tell one case from another.
COMMON = """
    abort aborted access already and any argument as assert assertion at attribute bad build by call can
    cannot check code command connect connection could couldn't can't defined denied did didn't directory do
    does doesn't don't exist exists exit exited expect expected false file files find for found from get got
    illegal import in internal into invalid isn't it its last load matches missing module most must name
    named nil no non-zero none not null object of on open operation option or out package pass passed
    permission permitted process properties property read reading received recent refused request required
    resolve returned run script server status such syntax test tests that this time timed timeout to
    traceback true type unable undefined unexpected unknown unrecognized use value with won't you your
    eacces eexist einval eisdir elifecycle enoent enotdir eperm flag table column errors mean
"""
SIGNS_OF_TROUBLE = """
    erro|err!|err_|fail|fatal|exception|traceback|panic|denied|refus|reject|invalid|illegal|cannot|n't|unable
    |not |no |unknown|unrecogni|unexpected|undefined|unsupported|unresolved|unauthori|unavailable|unreachable
    |missing|timed out|timeout|locked|deadlock|already|exceed|too many|too long|too large|out of |conflict
    |forbidden|mismatch|expired|corrupt|crash|abort|killed|fault|violat|duplicate|overflow|broken
    |must |reset by|needed
    |错|失败|无法|不能|不到|不存在|未|拒绝|超时|异常|无效|没有|被占用|エラー|失敗|오류|실패
    |ошибк|не |falha|não
"""
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"
WORD = r"\w+(?:[-']\w+)*"
PATH = r"(?<![\w.@~:/\\-])[\w.@~:-]*[/\\][\w.@~:/\\+%-]*"
# A task runner's label, an address, a place in a file, a UUID.
PASSING = (
    r"^\s*\[[\w:. -]+\] |\b\w+://\S+|\blocalhost\b|\S+\.[a-z]\w*(?::\d+|\(\d+,\d+\))\S*"
    r"|\b\w{8}(?:-\w{4}){3}-\w{12}\b"
)
PLACE = r"\.\w+:\d+:\d+: "  # as compilers and linters start a complaint
# A number, a time, a hash or a generated name.
NUMBERED = r"\d|(?=.*\d)[0-9a-f]{6,}$|(?=.{8})\w*\d[a-z]+\d"
BEFORE_A_NAME = ("module", "package", "import", "resolve", "require", "named")
BEFORE_A_STATUS = ("status", "code", "http", "error")
CODE = r"\b(?:E[A-Z_]{4,20}|ERR_[A-Z_]+|SIG[A-Z]{3,4}|[A-Z]{1,5}-?\d{4,5})\b"
# The codes that `errno` does not list. A capital E alone starts too many ordinary words.
OTHER_CODES = r"ERR_|EAI_|ENO[A-Z]|EBAD|ERESOLVE|EINTEGRITY|SIG(?:SEGV|ABRT|KILL|BUS|ILL|PIPE)|.*\d"
LONGEST_LINE = 600
FILE = "/"  # before a word that is the last part of a path

_labels = frozenset(LABELS.split())
_common = frozenset(COMMON.split())
_signs = SIGNS_OF_TROUBLE.strip().replace("\n    ", "").split("|")


def without_colours(text: str) -> str:
    return re.sub(COLOUR, "", text) if "\x1b" in text else text


def sounds_wrong(text: str) -> bool:
    lowered = text.lower().replace("default", "")  # or it would pass for a fault
    return any(sign in lowered for sign in _signs) or bool(codes_in(text) or re.search(PLACE, text))


def codes_in(text: str) -> list[str]:
    """Such as EADDRINUSE, TS2345 and ORA-00942, as words. Each is short for a whole message."""
    found = [] if text.islower() else re.findall(CODE, text)
    return [code.lower() for code in found if hasattr(errno, code) or re.match(OTHER_CODES, code)]


def is_label(word: str) -> bool:
    return word in _labels


def is_particular(word: str) -> bool:
    """Whether it names the case, as the missing module's name does."""
    return word not in _labels and word not in _common and not is_exception(word) and word[0] != FILE


def is_exception(word: str) -> bool:
    return word.endswith(("error", "exception")) and word not in _labels


def rarest(words: list[str]) -> str:
    """The one to look a phrase up by."""
    return max(words, key=lambda word: (is_particular(word), len(word)), default="")


def length_of(words: list[str]) -> float:
    """In a script without spaces each character is listed, and counts as half a word."""
    return sum(0.5 if len(word) == 1 and not word.isascii() else 1 for word in words if not is_label(word))


@cache
def _set_apart(character: str) -> str:
    return f" {character} " if is_within(character, UNSPACED) else character


def plain_words(text: str) -> list[str]:
    text = text.casefold()
    if not text.isascii():
        text = re.sub("错误|报错|异常", " error ", text.replace("’", "'"))
        text = "".join(map(_set_apart, text))
    # worker-3 is any worker, but ora-00942 is one error.
    return re.findall(WORD, re.sub(r"-\d{1,3}\b", "", text))


@lru_cache(maxsize=256)
def words_of(line: str) -> list[str]:
    """In order. Of a path only the last part stays, marked with FILE."""
    line = line[:LONGEST_LINE].lower()
    if any(mark in line for mark in (":", "(", "[", "-", "localhost")):  # spares plain prose a slow pattern
        line = re.sub(PASSING, " ", line)
    words: list[str] = []
    pieces = re.split(f"(?a)({PATH})", line) if "/" in line or "\\" in line else [line]
    for number, piece in enumerate(pieces):
        before = words[-1] if words else ""
        if number % 2 == 0 or _is_package(piece, before=pieces[number - 1]):
            words += _lasting(plain_words(piece))
        else:
            name = _lasting(plain_words(re.split(r"[/\\]", piece.rstrip("/\\.:"))[-1]))
            words += name if before in BEFORE_A_NAME else [FILE + word for word in name]
    return words


def _is_package(path: str, before: str) -> bool:
    """Such as @scope/name, host.tld/owner/name and, in quotes, "os/exec"."""
    is_quoted = before.endswith(("'", '"'))
    return bool(re.match(r"@|[\w-]+\.[a-z]+/", path) or (is_quoted and re.fullmatch(r"[\w-]+/[\w-]+", path)))


def says_what_is_wrong(phrase: list[str]) -> bool:
    """Two words have to say it themselves: "database is locked" does, and "e2e tests failed" does not."""
    return length_of(phrase) >= 3 or sounds_wrong(" ".join(phrase)) or sounds_wrong("".join(phrase))


def _lasting(words: list[str]) -> list[str]:
    if "".join(words).isalpha():
        return words
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not re.match(NUMBERED, word) or (before in BEFORE_A_STATUS and word.isdigit() and len(word) == 3)
    ]


def as_phrase(words: list[str]) -> list[str]:
    """What another sighting has to repeat. A file's name counts only where nothing else names the case."""
    if any(map(is_particular, words)):
        return [word for word in words if word[0] != FILE and not is_label(word)]
    return [word.removeprefix(FILE) for word in words if not is_label(word)]
