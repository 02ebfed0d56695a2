"""Best-effort removal of secrets and of text marked private.

Secrets are known by their shape or by the name before them. There is no entropy rule: it would take
commit hashes too.
"""

import re
from collections.abc import Iterator

from memory_bank.base.markdown import plain_newlines

REDACTED = "[REDACTED]"

# Each pattern is tried only on text that holds one of its hints, which keeps indexing and start-up quick.
TOKENS = (
    (("sk-",), r"sk-(?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-",), r"glpat-[\w-]{16,}"),
    (("xox", "xapp-"), r"(?:xox[abeoprs]|xapp)-[\w-]{10,}"),
    (
        ("akia", "asia", "ltai", "akid"),
        r"(?:(?:AKIA|ASIA)[0-9A-Z]{16}|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{28,})",
    ),
    (("aiza", "ya29.", "gocspx-"), r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (("npm_", "hf_", "gsk_", "_v1_", "shpat_"), r"(?:npm|hf|gsk|do[opr]_v1|shpat)_[A-Za-z0-9]{28,}"),
    (("pypi-", "xai-"), r"(?:pypi-Ag|xai-)[\w-]{40,}"),
    (("sg.",), r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), r"eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,}"),
)
VALUE = r"""(?:"(?P<double>[^"\n]{3,400})"|'(?P<single>[^'\n]{3,400})'|`?(?P<bare>[!#-&(-+\--:<-_a-~]{3,}))"""
NAMES = (
    r"pass(?:word|wd|phrase)|(?<![a-z])pwd|(?<!test)(?<!tests)_pass(?![a-z])|secret(?:[_ "
    r"-]?(?:access[_ -]?)?key)?|token"
    r"|(?:api|access|private|account|auth|app)[_ -]?key|密码|口令|密钥|秘钥|令牌|пароль|contraseña"
)
NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "密", "口令", "秘钥", "令牌", "пароль", "contraseña")
JOINERS = r"""["'`*]{0,2}[ \t]{0,8}(?:=>|:=|[=:：是为])\*{0,2}[ \t]{0,8}|[ ](?:is|was|to)[ :]{1,2}|[ ]?"""
NAMED = rf"(?i)(?P<name>{NAMES})(?P<joiner>{JOINERS}){VALUE}"
# In these the first group is the secret.
IN_CONTEXT = (
    (("://",), r"://[^\s/:@]{0,200}:(?![$<{*\[])([^\s/]{1,200})@(?=[\w\[])"),
    (("bearer ",), r"(?i)\bbearer ((?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,}|[\w.~+/=-]{24,})"),
    (("authorization",), r"(?i)authorization[\"']?[:=] ?[\"']?(?:basic|token) ([\w.+/=-]{8,})"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    (("mysql",), r"\bmysql\w* [^\n]{0,200}?(?<= )-p(?!\[)(\S{3,})"),
    (("sshpass",), r"\bsshpass -p ?(?!\[)(\S{3,})"),
    (("curl ",), r"\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ?[\"']?[^\s:]{1,100}:(?![$\[])([^\s\"']{3,})"),
)
PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----"
    r"(?:(?:[^-]|-(?!----)){0,10000}+-----END [A-Z ]+-----|[\w+/=\s\\]*)"
)
NOT_A_VALUE = (
    r"(?i)[$<{%*\[(/~]|[a-z_][\w.]*[(\[]|[a-z_]+(?:\.[a-z_]+)+$|x+$|\.+$|https?:|your[_-]"
    r"|(?:true|false|none|null|nil|str|string|required|optional|undefined|password|secret|token)\W*$"
)
CONTROLS = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|"
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def redact(text: str) -> str:
    """The text with secrets replaced. Every other line keeps its number."""
    lowered = text.lower()
    if "private key" in lowered:
        text = re.sub(PRIVATE_KEY, lambda match: REDACTED + "\n" * match[0].count("\n"), text)
    for hints, pattern in TOKENS:
        if any(hint in lowered for hint in hints):
            text = re.sub(rf"(?a)(?<![A-Za-z0-9]){pattern}", REDACTED, text)
    for hints, pattern in IN_CONTEXT:
        if any(hint in lowered for hint in hints):
            text = re.sub(pattern, _redact_first_group, text)
    if any(hint in lowered for hint in NAME_HINTS):
        text = _redact_named(text)
    return text


def secrets_in(text: str) -> list[str]:
    """What `redact` replaces, found by laying its result over the text."""
    first, *pieces = redact(text).split(REDACTED)
    found: list[str] = []
    position = len(first)
    for piece in pieces:
        end = text.find(piece, position + 1) if piece else len(text)
        if end < 0:
            break
        found.append(text[position:end])
        position = end + len(piece)
    return [secret for secret in found if secret != REDACTED]


def _redact_named(text: str) -> str:
    pieces: list[str] = []
    copied = 0
    position = 0
    pattern = re.compile(NAMED)
    while match := pattern.search(text, position):
        # An innocent match can swallow the next name, as in "token password=x", so resume after the name.
        position = match.end("name")
        group = next(name for name in ("double", "single", "bare") if match[name])
        value = match[group].rstrip(".)]}") if group == "bare" else match[group]
        if _is_secret(match, value, quoted=group != "bare"):
            pieces += [text[copied : match.start(group)], REDACTED]
            copied = position = match.start(group) + len(value)
    return "".join(pieces) + text[copied:]


def _is_secret(match: re.Match[str], value: str, *, quoted: bool) -> bool:
    """Whether the value that follows a name such as "password" or "api_key" is the secret itself."""
    name = match["name"]
    joiner = match["joiner"]
    if len(value) < 3 or re.match(NOT_A_VALUE, value):
        return False
    if not joiner and name.lower().isascii():  # the rest of a longer word, as in "tokenizer"
        return False
    names_a_key = re.search("token|key|secret|钥|令牌", name.lower())

    if not re.search("[=:：]", joiner):
        has_verb = bool(joiner.strip())
        if names_a_key:
            return _is_key_in_prose(value, has_verb=has_verb)
        return _is_password_in_prose(value, has_verb=has_verb, quoted=quoted)

    if re.fullmatch("[A-Z]+(?:_[A-Z]+)+", value):  # the name of a variable that holds it
        return False
    if names_a_key:
        return _is_assigned_key(value, to_variable=joiner == "=" and name.isupper(), quoted=quoted)
    ends_line = match.string[match.end() : match.end() + 1] in ("", "\n")
    starts_a_sentence = not ends_line and re.fullmatch(r"[A-Za-z][a-z_]*", value)  # "password: ask Ann"
    return quoted or joiner == "=" or not starts_a_sentence


def _is_password_in_prose(value: str, *, has_verb: bool, quoted: bool) -> bool:
    """As in "the password is hunter2", but not "the password is wrong"."""
    if len(value) < 6:
        return False
    if _mixes_letters_and_digits(value):
        return True
    is_passphrase = value.count("-") > 1
    return has_verb and (quoted or value.isdigit() or is_passphrase)


def _is_key_in_prose(value: str, *, has_verb: bool) -> bool:
    if len(value) < 16 or not _mixes_letters_and_digits(value):
        return False
    is_commit_or_path = re.fullmatch("[0-9a-f]{40}|[a-z][a-z_./-]+[0-9]{0,3}", value)
    return has_verb or not is_commit_or_path


def _is_assigned_key(value: str, *, to_variable: bool, quoted: bool) -> bool:
    """The less it looks like a key, the longer it has to be."""
    if " " in value:
        return False
    if _mixes_letters_and_digits(value) or (to_variable and not value.isdigit()):
        return len(value) >= 8
    if quoted:
        return len(value) >= 16
    return len(value) >= 28


def _mixes_letters_and_digits(value: str) -> bool:
    return " " not in value and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))


def _redact_first_group(match: re.Match[str]) -> str:
    before = match.string[match.start() : match.start(1)]
    after = match.string[match.end(1) : match.end()]
    return before + REDACTED + after


def hide_private(text: str) -> str:
    """The text without its <private> parts, on the same lines as before."""
    if "<" not in text or "private" not in text.lower():
        return text
    pieces: list[str] = []
    position = 0
    for start, end in sorted(_private_spans(text)):
        if end > position:
            pieces += [text[position:start], "\n" * text.count("\n", max(start, position), end)]
            position = end
    return "".join(pieces) + text[position:]


def _private_spans(text: str) -> Iterator[tuple[int, int]]:
    """An unclosed tag hides the rest of the file, or of its entry in a dated log. In code, it is a
    mention."""
    opened: list[int] = []
    for tag in re.finditer(r"(?i)<(/?)private\s{0,20}>", text):
        is_closing = bool(tag[1])
        is_code_span = text.endswith("`", 0, tag.start()) and text.startswith("`", tag.end())
        if is_closing and opened:
            yield opened.pop(), tag.end()
        elif not is_closing and not is_code_span:
            opened.append(tag.start())
    end = 0
    for start in opened:
        if start >= end and not _is_inside_code_span(text, start):
            next_entry = re.compile(r"\n## \d{4}-\d\d-\d\d").search(text, start)
            end = next_entry.start() if next_entry else len(text)
            yield start, end


def _is_inside_code_span(text: str, position: int) -> bool:
    line_before = text[max(position - 300, 0) : position].rpartition("\n")[2]
    line_after = text[position : position + 300].partition("\n")[0]
    return line_before.count("`") % 2 == 1 and "`" in line_after


def printable(text: str) -> str:
    """The text with plain line ends, and nothing that could steer a terminal."""
    return re.sub(CONTROLS, "", plain_newlines(text))


def clean(text: str) -> str:
    """A file's text as it may be indexed and shown."""
    return redact(hide_private(printable(text)))
