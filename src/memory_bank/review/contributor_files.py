"""The files in which a project says what gets a change rejected."""

import re

from memory_bank.base import git
from memory_bank.base.documents import project_text

GUIDE = r"(?i)(?:^|/)(?:contribut(?:e|ing|ions?)|hacking|submitting-?patches|develop(?:ment|ing)|贡献\w*)"
PROSE_SUFFIX = r"(?:\.(?:md|markdown|mdx|rst|adoc|asciidoc|txt))?$"
TEMPLATE = r"(?i)(?:^|/)(?:pull_request_template|merge_request_templates/)"
WORKFLOW = r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml"
# These run on every change unless they say otherwise.
PIPELINE = r"\.gitlab-ci\.yml|\.circleci/config\.yml|\.travis\.yml|azure-pipelines\.yml|Jenkinsfile"
HOOKS = ".pre-commit-config.yaml"
# A line that only pulls in another file or points at it.
POINTER = r"(?m)^\s*(?:\.\. (?:\w*include::|_)|include::|--8<--|\{[%!{]|```|:[\w-]+:|\S+\.(?:md|rst)\s*$).*"
HEADING = r"(?m)^(?:#+|=+) .*|^.+\n[=~-]{3,}$"
ON_PULL_REQUESTS = r"\b(?:pull_request|merge_group)\b(?!\.)"
RUNS_TESTS = r"(?i)(?:tests?|\br?specs?|\btox|\bnox|\bjest|\bverify)\b(?<!latest)"
RUNS_CHECKS = r"(?i)lint|\bcheck\b|spell|pre-commit|fmt\b|sign-?off|changelog"
MOST_OF_A_KIND = 2


def contributor_files(project: str) -> list[str]:
    """Guides, pull request templates, then CI. Of each kind, those nearest the top."""
    tracked = [path for path in git.paths(project, "ls-files") if path.count("/") <= 2]
    tracked.sort(key=lambda path: (path.count("/"), path))
    guides = [
        path
        for path in tracked
        if re.search(GUIDE + PROSE_SUFFIX, path) and _has_own_words(project_text(project, path))
    ]
    templates = [path for path in tracked if re.search(TEMPLATE, path)]
    worth = {
        path: _worth(path, project_text(project, path))
        for path in tracked
        if re.fullmatch(f"{WORKFLOW}|{PIPELINE}", path)
    }
    best = max(worth.values(), default=0)
    # Checks on pull requests stand beside the tests; a workflow that only follows a push does not.
    ci = sorted((path for path in worth if worth[path] >= max(best - 1, 1)), key=lambda path: -worth[path])
    hooks = [path for path in tracked if path == HOOKS]
    return [path for kind in (guides, templates, ci, hooks) for path in kind[:MOST_OF_A_KIND]]


def _has_own_words(text: str) -> bool:
    return bool(re.search(r"\w", re.sub(POINTER, "", re.sub(HEADING, "", text))))


def _worth(path: str, text: str) -> int:
    """Most for running tests on pull requests, and nothing if it checks no change."""
    steps = re.sub(r"(?m)(?:^|\s)#.*", "", text)
    if re.search(RUNS_TESTS, steps):
        worth = 2
    elif re.search(RUNS_CHECKS, steps):
        worth = 1
    else:
        return 0
    if re.fullmatch(PIPELINE, path) or re.search(ON_PULL_REQUESTS, steps):
        return worth + 3
    return worth if re.search(r"(?m)^\W*(?:on\b.*)?\b(?:push|workflow_call)\b", steps) else 0
