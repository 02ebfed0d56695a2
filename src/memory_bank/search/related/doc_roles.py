"""What a doc is for, from its path, and whether a query is a contributor's question."""

import os
import re
from functools import cache
from typing import Literal

from memory_bank.search.relevance import among

Role = Literal["guide", "readme", "changes", "other"]

GUIDE = (
    r"(?:^|/)(?:contribut(?:e|ing|ors?)|hacking|develop(?:ing|ment|ers?)|releas(?:e|ing)|maintain(?:ers|ing)"
    r"|pull_request_template|(?:cod(?:e|ing)[-_]?)?(?:style|conventions)(?=[.]|[-_]?guide)|agents|claude)"
    r"(?:[-_]?(?:guide|process)\w*)?(?:/|(?:\.\w+)?$)"
    r"|^(?:docs?/)?(?:testing|building)(?:\.[^/]*)?$|^(?:tests?|spec)/readme"
)
CHANGES = (
    r"(?:^|/)(?:(?:change-?log|changes|news|release[-_]?notes|whats[-_]?new)(?:[-_.][^/]*)?|history\.\w+"
    r"|release[-_]v?\d[^/]*)$|(?:^|/)(?:changelogs?|relnotes|release[-_]?notes|releases|announce|blog)/"
    r"(?!readme)"
)
LANGUAGE = r"(?:ar|cn|de|en|es|fa|fr|hi|id|it|ja|jp|ko|kr|nl|pl|pt|ru|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?"
EDITION = rf"(?:^|(?<=/))(?:{LANGUAGE}|(?:version-|v)\d[\w.]*)/|[-_.]{LANGUAGE}(?=\.\w+$)"

# A question made of these words is about working on the project, and not about using it.
WORK = """
    branch build changelog ci commit compile contribute contributing contribution contributor coverage
    dependency develop development doc docs documentation lint linter merge patch pr pull rebase release
    review spec squash style test 贡献 测试 提交 发布 构建 规范
"""
AROUND_WORK = """
    bug code coding entry environment format formatting integration local locally message new open report
    request run single singletest suite unit write 代码 运行
"""
# They say what kind of answer is wanted, and the answer need not repeat them.
ASKING = """
    checklist command convention criteria cut expectation guide guideline instruction policy procedure process
    repo repository requirement rule send set setup step submit template workflow
"""
# A guide also tells maintainers what to do with other people's changes.
UPKEEP = "backport close maintainer stale team triage"
PULL_REQUEST = r"(?i)\b(?:prs?|merge requests?)\b"
ONE_TEST = (
    r"(?i)\b(?:single|specific|individual|particular|(?:only|just) one|(?<=run )one)"
    r"(?= (?:\w+ )?(?:test|spec)s?\b)"
)


def in_usual_words(text: str) -> str:
    """For docs and queries alike, so that one wording finds the others."""
    lowered = text.lower()  # looked at first, since most searches need not compile the patterns
    if "pr" in lowered or "merge" in lowered:
        text = re.sub(PULL_REQUEST, "pull request", text)
    if "test" in lowered or "spec" in lowered:
        return re.sub(ONE_TEST, "singletest", text)  # a term of its own, since "single" is anywhere
    return text


@cache
def role_of(path: str) -> Role:
    lowered = original_of(path)
    if re.search(CHANGES, lowered):
        return "changes"
    if re.search(GUIDE, lowered):
        return "guide"
    return "readme" if re.match(r"(?:readme|install)[^/]*$", lowered) else "other"


def is_contributing_guide(path: str) -> bool:
    return "contributing" in os.path.basename(path).lower()


def is_template(path: str) -> bool:
    return "pull_request_template" in path.lower()


def name_of(path: str) -> str:
    """The words that its file name adds to each of its headings. An index is named by its folder."""
    folder, name = os.path.split(original_of(path))
    stem = os.path.splitext(name)[0]
    return os.path.basename(folder) if stem.strip("_") in ("index", "readme") and folder else stem


def original_of(path: str) -> str:
    """What a doc shares with its translations and its copies for other versions."""
    return re.sub(EDITION, "", path.lower())


def is_edition(path: str) -> bool:
    """Whether it is a translation from English, or a copy kept for one version."""
    return any(found.strip("-_./")[:2] != "en" for found in re.findall(EDITION, path.lower()))


def is_about_contributing(topic: set[str]) -> bool:
    if not among(topic, WORK):
        return False
    return len(among(topic, WORK + AROUND_WORK + ASKING)) * 3 >= len(topic) * 2
