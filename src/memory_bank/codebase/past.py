"""What git knows of cited code's past. Each question is asked for many commits or files in one run."""

import os
from collections.abc import Collection, Iterator, Sequence
from io import BytesIO

from memory_bank.bank.citations import Citation
from memory_bank.base import git
from memory_bank.codebase.fingerprints import Algorithm, algorithm_of, checksums
from memory_bank.codebase.freshness import Checker, checksums_at, stamp_of

MOST_VERSIONS = 10  # of a file, tried from each end of its history


def _asked(checker: Checker, lines: Sequence[str], *command: str) -> bytes:
    checker.require_time()
    return git.ask(checker.project, *command, stdin=os.fsencode("".join(f"{line}\n" for line in lines)))


def surviving(checker: Checker, commits: Collection[str]) -> dict[str, str]:
    """The full hash of each of these short ones that the repository still has."""
    if checker.checkout is None:
        return {}
    objects = os.path.join(checker.checkout.common_dir, "objects")
    stamps = {
        commit: stamp_of(os.path.join(objects, folder) for folder in ("pack", commit[:2]))
        for commit in commits
        if commit
    }
    hashes = {commit: checker.remembered(f"commit {commit}", stamp) for commit, stamp in stamps.items()}
    if unknown := [commit for commit, full in hashes.items() if full is None]:
        answer = _asked(checker, [f"{commit}^{{commit}}" for commit in unknown], "cat-file", "--batch-check")
        for commit, line in zip(unknown, answer.decode(errors="replace").splitlines(), strict=False):
            name, kind, *_ = line.split()
            full = name if kind == "commit" else ""
            hashes[commit] = full
            checker.remember({f"commit {commit}": full}, stamps[commit])
    return {commit: full for commit, full in hashes.items() if full}


def commits_before(checker: Checker, times: Collection[int]) -> dict[int, str]:
    """For each time, the last commit of HEAD's own line from before it, if its history goes back so far."""
    if checker.checkout is None or not times:
        return {}
    stamp = stamp_of(os.path.join(checker.checkout.git_dir, name) for name in ("HEAD", "logs/HEAD", "index"))
    if unknown := [time for time in times if checker.remembered(f"before {time}", stamp) is None]:
        checker.require_time()
        log = git.lookup(checker.project, "rev-list", "--first-parent", "--timestamp", "HEAD", "--")
        line = [(int(made), commit[:10]) for made, commit in map(str.split, log.splitlines())]
        checker.remember({f"before {time}": _last_before(line, time) for time in unknown}, stamp)
    return {time: checker.remembered(f"before {time}", stamp) or "" for time in times}


def _last_before(line: list[tuple[int, str]], time: int) -> str:
    """Git counts whole seconds, so a commit of the same second may be later. Only the first is taken so."""
    for made, commit in line:
        if made < time or (made == time and commit == line[-1][1]):
            return commit
    return ""


def changed_since_each(checker: Checker, commits: Collection[str]) -> dict[str, list[str]]:
    """For each commit that is still there, the files that differ from it, untracked ones included."""
    hashes = surviving(checker, commits)
    head = git.head_commit(checker.project) if hashes else ""
    if not head:
        return {}
    changed: dict[str, set[str]] = {full: set() for full in hashes.values()}
    options = ("--stdin", "--always", "-r", "-z", "--name-only", "--no-renames", "--relative")
    answer = _asked(checker, [f"{full} {head}" for full in changed], "diff-tree", *options)
    paths: set[str] = set()
    for word in os.fsdecode(answer).split("\0")[:-1]:  # each commit's hash, and then its paths
        if word in changed:
            paths = changed[word]
        else:
            paths.add(word)
    uncommitted = git.changed_since(checker.project, head)
    return {commit: sorted(changed[full].union(uncommitted)) for commit, full in hashes.items()}


def changed_among(
    checker: Checker, cited: dict[tuple[str, Algorithm], list[Citation]], base: str, paths: Collection[str]
) -> set[Citation]:
    """The citations whose code differs from what it was at `base`, given the files that may."""
    changed: set[Citation] = set()
    files = {}
    for (path, algorithm), citations in cited.items():
        if path in paths and path.isprintable():
            files[path, algorithm] = citations
        elif any(other.startswith(f"{path}/") for other in paths):
            changed.update(citations)
    versions = _versions(checker, base, [path for path, _ in files])
    for (path, algorithm), citations in files.items():
        if path not in versions:
            changed.update(citations)
            continue
        symbols = list({citation.symbol for citation in citations})
        before = checksums(versions[path], path, symbols, algorithm)
        now = checksums_at(checker, path, symbols, algorithm)
        changed.update(
            citation for citation in citations if before.get(citation.symbol, "") != now[citation.symbol]
        )
    return changed


def _versions(checker: Checker, revision: str, paths: Sequence[str]) -> dict[str, bytes]:
    """What each file held at the revision, if it was there."""
    blobs = _blobs(checker, [f"{revision}:./{path}" for path in paths])
    return {path: blob for path, blob in zip(paths, blobs, strict=True) if blob is not None}


def _blobs(checker: Checker, names: Sequence[str]) -> list[bytes | None]:
    if not names:
        return []
    answer = BytesIO(_asked(checker, names, "cat-file", "--batch"))
    blobs: list[bytes | None] = []
    for _ in names:
        size = answer.readline().rstrip().rpartition(b" ")[2]
        if size.isdigit():
            blobs.append(answer.read(int(size)))
            answer.readline()
        else:
            blobs.append(None)
    return blobs


def file_as_cited(checker: Checker, citation: Citation) -> bytes | None:
    """A version of the file in which the code has the citation's checksum, if git has one."""
    algorithm = algorithm_of(citation.checksum)
    path = citation.path
    if checker.checkout is None or algorithm is None or not citation.checksum or not path.isprintable():
        return None
    for revisions in _likely_revisions(checker, citation):
        for blob in dict.fromkeys(_blobs(checker, [f"{revision}:./{path}" for revision in revisions])):
            if blob is None:
                continue
            if checksums(blob, path, [citation.symbol], algorithm).get(citation.symbol) == citation.checksum:
                return blob
    return None


def _likely_revisions(checker: Checker, citation: Citation) -> Iterator[list[str]]:
    """Code is often cited before it is committed, and a squash or a rebase drops the recorded commit."""
    commit = surviving(checker, [citation.commit]).get(citation.commit)
    file = f":(literal){citation.path}"
    if commit:
        yield [commit]
        later = git.lookup(checker.project, "rev-list", "--reverse", f"{commit}..HEAD", "--", file)
        yield later.split()[:MOST_VERSIONS]
    yield [":0"]  # what is staged
    if git.head_commit(checker.project):
        yield git.lookup(checker.project, "rev-list", f"-{MOST_VERSIONS}", "HEAD", "--", file).split()
