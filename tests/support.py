"""Driving the installed command as a user would: real processes, real files, real git."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sys.executable).parent
PROGRAM = SCRIPTS / ("memory-bank.exe" if os.name == "nt" else "memory-bank")
GIT = shutil.which("git")
CLIENTS = (
    "claude-code",
    "cursor",
    "windsurf",
    "cline",
    "kilo",
    "opencode",
    "codex",
    "pi",
    "codebuddy",
    "copilot",
    "qwen-code",
)
CART = (
    'def total(prices):\n    """Sum the lines."""\n    return sum(prices)\n\n\ndef tax(amount):\n    '
    "return amount / 5\n"
)

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links, modes, signals or a shell")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def clean_environment(home, real):
    system = ["/usr/bin", "/bin"] if os.name != "nt" else [os.path.join(real["SYSTEMROOT"], "System32")]
    env = {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(SCRIPTS), *system, os.path.dirname(GIT)]),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "dev", f"GIT_{role}_EMAIL": "dev@example.com"}
    if os.name == "nt":
        env |= {name: real[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP") if name in real}
        env["USERPROFILE"] = str(home)
    return env


@dataclass
class Project:
    root: Path
    home: Path
    env: dict = field(default_factory=dict)
    program: Path = PROGRAM

    @classmethod
    def create(cls, root, home):
        project = cls(root, home)
        project.write("pyproject.toml", '[project]\nname = "shop"\ndescription = "A tiny web shop"\n')
        project.write("src/cart.py", CART)
        project.git("init", "-q", "-b", "main")
        project.commit("Start the shop")
        return project

    @property
    def bank(self):
        return self.root / ".memory-bank"

    @property
    def data(self):
        """The user's data folder."""
        below = {"win32": "AppData/Local", "darwin": "Library/Application Support"}
        return self.home / below.get(sys.platform, ".local/share") / "memory-bank"

    @property
    def user_config(self):
        return (self.home / ".config/memory-bank" if sys.platform == "linux" else self.data) / "config.toml"

    def at(self, folder):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        return replace(self, root=self.root / folder)

    def having(self, **env):
        return replace(self, env=self.env | env)

    def environment(self):
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        homes = ["HOME", "USERPROFILE"] if os.name == "nt" else ["HOME"]
        return env | dict.fromkeys(homes, str(self.home)) | {k: str(v) for k, v in self.env.items()}

    def run(self, *command, code=0, stdin=b"", **options):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.root,
            env=self.environment(),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=600,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert code is None or done.returncode == code, f"{command}\n{done.stdout}\n{done.stderr}"
        return done

    def attempt(self, *arguments, **options):
        done = self.run(self.program, *arguments, **options)
        assert "Traceback (most recent" not in done.stderr, done.stderr
        assert "memory-bank: Crashed with" not in done.stderr, done.stderr
        return done

    def mb(self, *arguments, **options):
        return self.attempt(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self.mb(*arguments, "--json", **options))

    def spawn(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([self.program, *arguments], cwd=self.root, env=self.environment(), **pipes)

    def refused(self, *arguments, code=1, **options):
        """The one line that the command fails with, having changed nothing."""
        before = snapshot(self.root, self.home, skip=(".local", ".git"))
        done = self.attempt(*arguments, code=code, **options)
        assert len(done.stderr.splitlines()) == 1, done.stderr
        assert snapshot(self.root, self.home, skip=(".local", ".git")) == before
        return done.stderr

    def hook(self, event, **payload):
        """The context that Claude Code would get from the hook."""
        transcript = str(self.home / ".claude" / "none.jsonl")
        usual = {"session_id": os.urandom(4).hex(), "cwd": str(self.root), "transcript_path": transcript}
        done = self.attempt("hook", event, stdin=json.dumps(usual | payload))
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    def note(self, *arguments):
        return self.json("note", *arguments)["id"]

    def titles(self, *arguments):
        return [hit["title"] for hit in self.json(*arguments)["hits"]]

    def states(self):
        return {task["text"]: task["state"] for task in self.json("tasks", "--all")["tasks"]}

    def plan(self, topic, *tasks, kind="feature", more=()):
        """A plan, with its tasks' IDs as `ids`."""
        saved = self.json("plan", kind, topic, *(word for task in tasks for word in ("--task", task)), *more)
        return saved | {"ids": [task["id"] for task in saved["tasks"]]}

    def git(self, *arguments, **options):
        return self.run(GIT, *arguments, **options).stdout

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def clone(self, name):
        """A teammate's copy, with a home of its own."""
        self.git("clone", "-q", self.root, self.root.parent / name)
        (self.root.parent / f"{name}-home").mkdir()
        return Project(self.root.parent / name, self.root.parent / f"{name}-home", program=self.program)

    def write(self, path, content):
        return write(self.root / path, content)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def snapshot(*folders, skip=(".git",)):
    """Every folder, link, mode and byte below the folders."""
    found = {}
    for top in folders:
        for parent, below, names in os.walk(top):
            below[:] = [name for name in below if name not in skip]
            for path in (Path(parent, name) for name in below + names):
                content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
                found[str(path)] = content, path.lstat().st_mode
    return found


def fill(project, count, folder=".memory-bank/notes"):
    """Many plain records, written as a pull would bring them."""
    for number in range(count):
        kind = ("decision", "obstacle", "lesson", "note")[number % 4]
        project.write(
            f"{folder}/2026-01-{number % 28 + 1:02}_widget-{number}.md",
            f"---\nid: w{number:07}\ntype: {kind}\n---\n\n# Widget {number} uses gadget "
            f"{number * 7 % 101}\n\n"
            f"The gadget holds part p{number}x because of supplier {number % 13}.\n",
        )


def escaped(text):
    """A hook's text at its longest: as Qwen Code sends it."""
    return text.replace("<", "&lt;").replace(">", "&gt;")


def size(text):
    return len(text.encode())
