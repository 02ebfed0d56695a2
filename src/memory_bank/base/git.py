"""What the bank asks of git. Hooks read git's files directly, since starting a process is slow."""

import os
from typing import NamedTuple

from memory_bank.base.log import debug


class Checkout(NamedTuple):
    top: str
    git_dir: str
    common_dir: str  # shared by all worktrees of the repository

    @property
    def is_submodule(self) -> bool:
        return self.git_dir == self.common_dir and f"{os.sep}modules{os.sep}" in self.git_dir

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
    if checkout is None:
        return ""
    head = first_line(os.path.join(checkout.git_dir, "HEAD"))
    if head.endswith("/.invalid"):  # a reftable repository keeps HEAD elsewhere
        return output(folder, "branch", "--show-current").strip()
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""


def run(folder: str, *arguments: str, stdin: bytes = b"") -> tuple[bool, bytes]:
    """Whether git succeeded, and its output or else its complaint. None of the project's hooks run."""
    import subprocess

    options = (
        "core.quotepath=false",
        "core.fsmonitor=false",
        f"core.hooksPath={os.devnull}",
        "color.ui=never",
    )
    command = ["git", "--no-optional-locks"]
    for option in options:
        command += ["-c", option]
    command += arguments
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, timeout=120, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, f"git could not be run: {error}".encode()
    # Later arguments may be the user's words, as a commit's message is.
    debug("git %s in %s: exit code %d", " ".join(arguments[:2]), folder, done.returncode)
    if done.returncode != 0:
        return False, done.stderr or done.stdout
    return True, done.stdout


def output(folder: str, *arguments: str) -> str:
    """Git's output, or nothing if it failed."""
    ok, data = run(folder, *arguments)
    return data.decode(errors="replace") if ok else ""


def paths(folder: str, command: str, *arguments: str) -> list[str]:
    ok, data = run(folder, command, "-z", *arguments)
    if not ok:
        return []
    return [os.fsdecode(path) for path in data.split(b"\0") if path]


def commit_of(folder: str, revision: str = "HEAD") -> str:
    """The commit that a revision names, or nothing. Safe for text from a file: it is never an option."""
    return output(folder, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()


def changed_since(folder: str, commit: str, without: str = "") -> list[str]:
    """Files that differ from the commit, untracked ones included, relative to the folder."""
    where = ["--", ".", f":(exclude,literal){without}"] if without else ["--"]
    listing = ["diff", "--name-only", "--no-renames", "--relative", commit] if commit else ["ls-files"]
    untracked = paths(folder, "ls-files", "--others", "--exclude-standard", *where)
    return sorted({*paths(folder, *listing, *where), *untracked})


def head_commit(folder: str) -> str:
    """HEAD's commit, read from its file where it has one."""
    checkout = find_checkout(folder)
    if checkout is None:
        return ""
    head = first_line(os.path.join(checkout.git_dir, "HEAD"))
    if head.startswith("ref: "):
        commit = first_line(os.path.join(checkout.common_dir, head.removeprefix("ref: ")))
    else:
        commit = head
    return commit if commit.isalnum() else commit_of(folder)
