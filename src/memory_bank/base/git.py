"""What the bank asks of git. Hooks read git's files directly, since starting a process is slow."""

import os
from contextlib import suppress

from memory_bank.base.errors import Refusal
from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.base.log import debug

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Whatever the user has configured, git runs none of the project's code and answers in one form.
SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotepath=false",
    "color.ui=never",
    "diff.autoRefreshIndex=true",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
# A partial clone would fetch what it lacks. The second stops a git that is too old for the first.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
NOT_RUN = "it could not be run"


class GitFailed(Refusal):
    """Git gave no answer in a repository, which is never the same as an empty answer."""


class Checkout(NamedTuple):
    top: str
    git_dir: str
    common_dir: str  # shared by all worktrees of the repository

    @property
    def is_submodule(self) -> bool:
        """Whether its repository is kept in the `modules` folder of another."""
        if self.git_dir != self.common_dir:
            return False
        for folder in ancestors(os.path.dirname(self.git_dir)):
            parent, name = os.path.split(folder)
            if name == "modules" and os.path.isfile(os.path.join(parent, "HEAD")):
                return True
        return False

    @property
    def main_top(self) -> str:
        """The main checkout's folder, or the repository's if it is bare."""
        if self.git_dir == self.common_dir:
            return self.top
        parent, name = os.path.split(self.common_dir)
        return parent if name == ".git" else self.common_dir


def checkout_at(folder: str) -> Checkout | None:
    git_dir = os.path.join(folder, ".git")
    if os.path.isfile(git_dir):
        pointer = first_line(git_dir).removeprefix("gitdir:").strip()
        git_dir = os.path.realpath(os.path.join(folder, pointer))
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return None
    common = first_line(os.path.join(git_dir, "commondir"))
    common_dir = os.path.realpath(os.path.join(git_dir, common)) if common else git_dir
    return Checkout(folder, git_dir, common_dir)


def ancestors(folder: str) -> list[str]:
    """The folder, then each one above it."""
    chain = [folder]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def find_checkout(folder: str) -> Checkout | None:
    for ancestor in ancestors(folder):
        if checkout := checkout_at(ancestor):
            return checkout
    return None


def first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readline(4096).strip()
    except OSError:
        return ""


def branch(folder: str) -> str:
    """The current branch, or nothing when detached or outside git."""
    checkout = find_checkout(folder)
    return branch_of(checkout) if checkout else ""


def branch_of(checkout: Checkout) -> str:
    head = first_line(os.path.join(checkout.git_dir, "HEAD"))
    if head.endswith("/.invalid"):  # a reftable repository keeps HEAD elsewhere
        with suppress(GitFailed):
            return output(checkout.top, "branch", "--show-current").strip()
        return ""
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""


def run(folder: str, *arguments: str, stdin: bytes = b"") -> tuple[bool, bytes]:
    """Whether git succeeded, and its output or else its complaint. None of the project's hooks run."""
    import subprocess

    try:
        done = _start(folder, arguments, stdin, seconds=120)
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, f"{NOT_RUN}: {error}".encode()
    # Later arguments may be the user's words, as a commit's message is.
    debug("git %s in %s: exit code %d", " ".join(arguments[:2]), folder, done.returncode)
    if done.returncode != 0:
        return False, done.stderr or done.stdout
    return True, done.stdout


def output_within(seconds: float, folder: str, *arguments: str) -> bytes:
    """As much as git has printed when it ends, fails or runs out of time."""
    import subprocess

    try:
        return _start(folder, arguments, b"", seconds).stdout
    except subprocess.TimeoutExpired as unfinished:
        return unfinished.stdout or b""
    except OSError:
        return b""


def _start(
    folder: str, arguments: tuple[str, ...], stdin: bytes, seconds: float
) -> "CompletedProcess[bytes]":
    import subprocess

    command = ["git", "--no-optional-locks"]
    for setting in SETTINGS:
        command += ["-c", setting]
    return subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | OFFLINE,
        input=stdin,
        capture_output=True,
        timeout=seconds,
        check=False,
    )


def ask(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """Git's answer. Outside a repository there is none; inside one, a failure raises GitFailed."""
    ok, data = run(folder, *arguments, stdin=stdin)
    if ok:
        return data
    if checkout := find_checkout(folder):
        raise GitFailed(_cause_and_cure(data.decode(errors="replace"), checkout.top))
    return b""


def _cause_and_cure(complaint: str, top: str) -> str:
    import shlex

    lines = [line for line in complaint.splitlines() if line.strip() and not line.startswith("warning:")]
    cause = lines[0].rstrip(".")[:300] if lines else "it gave no reason"
    if "safe.directory" in complaint:
        cure = f"If you trust this folder: `git config --global --add safe.directory {shlex.quote(top)}`."
    elif complaint.startswith(NOT_RUN):
        cure = "Check that git is installed and on PATH, and try again."
    else:
        cure = "Get `git status` to work there, and try again."
    return f"git failed: {cause}. {cure}"


def output(folder: str, *arguments: str) -> str:
    return ask(folder, *arguments).decode(errors="replace")


def paths(folder: str, command: str, *arguments: str) -> list[str]:
    return [os.fsdecode(path) for path in ask(folder, command, "-z", *arguments).split(b"\0") if path]


def lookup(folder: str, *arguments: str) -> str:
    """`output` for what may not exist, such as a setting or a first commit: git says so by failing."""
    ok, data = run(folder, *arguments)
    if ok:
        return data.decode(errors="replace")
    require_working(folder)
    return ""


def require_working(folder: str) -> None:
    """Raises GitFailed in a repository that git cannot open, or whose index it cannot read."""
    if find_checkout(folder):
        ask(folder, "ls-files", "--", ".gitignore")


def commit_of(folder: str, revision: str = "HEAD") -> str:
    """The commit that a revision names, or nothing. Safe for text from a file: it is never an option."""
    return lookup(folder, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()


def changed_since(folder: str, commit: str) -> list[str]:
    """Files that differ from the commit, untracked ones included, relative to the folder."""
    listing = ["diff", "--name-only", "--no-renames", "--relative", commit] if commit else ["ls-files"]
    untracked = paths(folder, "ls-files", "--others", "--exclude-standard")
    return sorted({*paths(folder, *listing, "--"), *untracked})


def head_commit(folder: str) -> str:
    """HEAD's commit, read from its file where it has one. Nothing if it is not known."""
    checkout = find_checkout(folder)
    if checkout is None:
        return ""
    head = first_line(os.path.join(checkout.git_dir, "HEAD"))
    if head.startswith("ref: "):
        commit = first_line(os.path.join(checkout.common_dir, head.removeprefix("ref: ")))
    else:
        commit = head
    if commit.isalnum():
        return commit
    with suppress(GitFailed):
        return commit_of(folder)
    return ""


def is_outside_sparse_checkout(folder: str, name: str) -> bool:
    """Whether the folder has this committed, and a sparse checkout keeps it off the disk."""
    checkout = find_checkout(folder)
    if checkout is None or not os.path.isfile(os.path.join(checkout.git_dir, "info", "sparse-checkout")):
        return False
    with suppress(GitFailed):
        listed = paths(folder, "ls-files", "-t", "--", name)
        return bool(listed) and all(line.startswith("S ") for line in listed)
    return False
