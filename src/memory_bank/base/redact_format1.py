"""Redaction as format 1 did it. Do not improve it, and never show its result.

IDs and checksums that are derived from text were derived from the redacted text. Banks store them, and
teammates on other releases derive them too, so they are still made this way.
"""

import re

from memory_bank.base.redact import hide_private, printable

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
BARE = r"[!#-&(-+\--:<-_a-~]"
# A longer value is judged by its start, which keeps the time linear.
VALUE = rf"""(?:"(?P<double>[^"\n]{{3,400}})"|'(?P<single>[^'\n]{{3,400}})'|`?(?P<bare>{BARE}{{3,400}}))"""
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


def text_for_ids(text: str) -> str:
    """A file's text as format 1 cleaned it."""
    return redact_as_format1(hide_private(printable(text)))


def redact_as_format1(text: str) -> str:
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
            if group == "bare" and (whole := re.compile(f"{BARE}+").match(text, match.start(group))):
                value = whole[0].rstrip(".)]}")
            pieces += [text[copied : match.start(group)], REDACTED]
            copied = position = match.start(group) + len(value)
    return "".join(pieces) + text[copied:]


def _is_secret(match: re.Match[str], value: str, *, quoted: bool) -> bool:
    """Whether the value that follows a name such as "password" or "api_key" is the secret itself."""
    name = match["name"]
    joiner = match["joiner"]
    if not joiner and name.lower().isascii():  # the rest of a longer word, as in "tokenizer"
        return False
    if len(value) < 3 or re.match(NOT_A_VALUE, value):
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
