"""Best-effort removal of secrets and of text marked private.

Secrets are known by their shape or by the name before them. There is no entropy rule: it would take
commit hashes too.
"""

import re
from collections.abc import Iterator

from memory_bank.base.markdown import plain_newlines
from memory_bank.base.secret_labels import LABEL_HINTS, labelled_secrets
from memory_bank.base.secret_values import is_reference

REDACTED = "[REDACTED]"
ALLOW = "allow-secret"
# Ours, and those of gitleaks, detect-secrets, TruffleHog, GitGuardian, secretlint, Ruff and Bandit.
ALLOW_MARKERS = (
    rf"(?<![\w-])(?:{ALLOW}|gitleaks:allow|pragma: ?(?:allow|white)list[ -]secret|trufflehog:ignore|ggignore"
    r"|secretlint-disable-line|noqa: ?S10[5-7]|nosec:? B10[5-7])(?!\w|-\w)"
)

# Each pattern is tried only on text that holds one of its hints, which keeps indexing and start-up quick.
TOKENS = (
    (("sk-",), r"sk-(?=[\w-]{0,200}?(?:[A-Za-z0-9]{16}|[A-Z][a-z]?\d|\d[a-z]?[A-Z]))[\w-]{20,}"),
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
# In these the first group is the secret.
IN_CONTEXT = (
    (("://",), r"://[^\s/:@]{0,200}:([^\s/]{1,200})@(?=[\w\[])"),
    (("@tcp(", "@unix("), r"(?<![\w.-])[\w.-]{1,64}+:(?!//)(\S{1,200}?)@(?:tcp|unix)\("),
    (("identified ",), r"(?i)\bidentified (?:with \w{1,40} )?by ['\"]([^'\"\n]{3,200})['\"]"),
    (("/api/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d{1,30}/([\w-]{20,})"),
    (("redis-cli",), r"\bredis-cli [^\n]{0,200}?(?<= )-a (\S{3,})"),
    (("bearer ",), r"(?i)\bbearer ((?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,}|[\w.~+/=-]{24,})"),
    (("authorization",), r"(?i)authorization[\"']?[:=] ?[\"']?(?:basic|token) ([\w.+/=-]{8,})"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    (("mysql",), r"\bmysql\w* [^\n]{0,200}?(?<= )-p(\S{3,})"),
    (("sshpass",), r"\bsshpass -p ?(\S{3,})"),
    (("curl ",), r"\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ?[\"']?[^\s:]{1,100}:([^\s\"']{3,})"),
)
PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----"
    r"(?:(?:[^-]|-(?!----)){0,10000}+-----END [A-Z ]+-----|[\w+/=\s\\]*)"
)
CONTROLS = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|"
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def redact(text: str) -> str:
    """The text with secrets replaced, except on lines that allow them. Every line keeps its number."""
    redacted = _without_secrets(text)
    if redacted == text or not re.search(ALLOW_MARKERS, text):
        return redacted
    line_pairs = zip(text.split("\n"), redacted.split("\n"), strict=True)
    return "\n".join(line if re.search(ALLOW_MARKERS, line) else safe for line, safe in line_pairs)


def _without_secrets(text: str) -> str:
    lowered = text.lower()
    if "private key" in lowered:
        text = re.sub(PRIVATE_KEY, lambda match: REDACTED + "\n" * match[0].count("\n"), text)
    for hints, pattern in TOKENS:
        if any(hint in lowered for hint in hints):
            text = re.sub(rf"(?a)(?<![A-Za-z0-9]){pattern}", REDACTED, text)
    for hints, pattern in IN_CONTEXT:
        if any(hint in lowered for hint in hints):
            text = re.sub(pattern, _redact_first_group, text)
    if any(hint in lowered for hint in LABEL_HINTS):
        text = _redact_labelled(text)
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


def _redact_labelled(text: str) -> str:
    pieces: list[str] = []
    copied = 0
    for start, end in labelled_secrets(text):
        pieces += [text[copied:start], REDACTED]
        copied = end
    return "".join(pieces) + text[copied:]


def _redact_first_group(match: re.Match[str]) -> str:
    if is_reference(match[1].strip("\"'`")):
        return match[0]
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


def private_spans(text: str) -> list[tuple[int, int]]:
    """Where the outermost <private> parts start and end, in order."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(_private_spans(text)):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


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
    text = plain_newlines(text)
    if text.replace("\n", "").isprintable():  # as most are, which spares compiling the pattern
        return text
    return re.sub(CONTROLS, "", text)


def clean(text: str) -> str:
    """A file's text as it may be indexed and shown."""
    return redact(hide_private(printable(text)))
