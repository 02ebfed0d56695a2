"""The few recent fix commits that say why the fault arose."""

import re

from memory_bank.base import git
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.history.leads import Lead
from memory_bank.history.reasons import GIVES_A_REASON, from_its_reason

FIX_COMMIT = (
    r"(?i)^(?:[\w/.-]+: )?(?:fix(?:e[sd])?|bug ?fix|hot ?fix)\b(?:\([^)]*\))?!?:?\s*|^(?:修复|修正|解决)"
)
TRIVIAL = (
    r"(?i)\b(?:typos?|lint|format(?:ting)?|whitespace|spelling|merge|warnings?|comments?|doc(?:s|umentation)?"
    r"|grammar|wording|indentation|style|review)\b|错别字"
)
# A fault in the project's own logic is gone once fixed. How the things around it behave stays true.
OUTSIDE_CAUSE = (
    r"(?i)\b(?:windows|macos|darwin|linux|\w*bsd|solaris|cygwin|android|ios|safari|firefox|chrome|posix|docker"
    r"|compilers?|gcc|clang|platforms?|upstream|third.party|locale|time ?zone|environment variable"
    r"|(?:older|newer) versions?|(?:does not|doesn't) support|deprecated|work ?around)\b|兼容|环境变量|时区"
)
MOST_READ = 200
MOST_KEPT = 3
RECENT = 20  # commits. Further back, only an outside cause is worth the asking.


def fix_commits(project: str) -> list[Lead]:
    """Those whose cause lies outside the project first, and then the newest."""
    if git.find_checkout(project) is None:
        return []
    log = git.lookup(
        project,
        "log",
        "--no-merges",
        f"-{MOST_READ}",
        "--format=%x1e%h%x1f%at%x1f%s%x1f%b",
        "--",
        ".",
    )
    outside = []
    recent = []
    for age, logged in enumerate(log.split("\x1e")[1:]):
        if not (lead := _lead(logged)):
            continue
        if re.search(OUTSIDE_CAUSE, lead.quote):
            outside.append(lead)
        elif age < RECENT:
            recent.append(lead)
    return [*outside, *recent][:MOST_KEPT]


def _lead(logged: str) -> Lead | None:
    fields = [*logged.split("\x1f"), "", "", ""]  # a message that holds a separator leaves some out
    commit, time, subject, body = (one_line(clean(field)) for field in fields[:4])
    if not time.isdecimal() or not re.search(FIX_COMMIT, subject) or re.search(TRIVIAL, subject):
        return None
    explanation = re.split(r"(?i)[a-z-]+-by:", body)[0]
    if not re.search(GIVES_A_REASON, f"{subject} {explanation}"):
        return None
    reason = from_its_reason(explanation)
    return Lead(
        kind="commit",
        text=subject,
        gist=re.sub(FIX_COMMIT, "", subject),
        quote=shorten(f"commit {commit}, “{subject}”. {reason}".strip(), 400),
        time=float(time),
        key=derived_id(time, subject),  # a cherry-pick or a rebase keeps both
        source=commit,
    )
