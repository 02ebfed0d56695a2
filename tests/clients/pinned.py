"""The client versions that the tests run. As a script, it installs them from npm into .clients/.

Given names, it installs only those.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / ".clients"
# name: (npm package, its program below node_modules)
PINNED = {
    "claude-code": (
        "@anthropic-ai/claude-code-linux-x64@2.1.358",
        "@anthropic-ai/claude-code-linux-x64/claude",
    ),
    "codex": ("@openai/codex@0.177.3", "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"),
    "opencode-1": ("opencode-linux-x64@1.19.5", "opencode-linux-x64/bin/opencode"),
    "opencode-2": ("@opencode/cli-linux-x64@2.2.5", "@opencode/cli-linux-x64/bin/opencode"),
    "kilo": ("@kilocode/cli-linux-x64@7.7.9", "@kilocode/cli-linux-x64/bin/kilo"),
    "pi": ("@earendil-works/pi-coding-agent@1.10.0", ".bin/pi"),
    "pi-old": ("@earendil-works/pi-coding-agent@0.74.2", ".bin/pi"),
    "cline": ("@cline/cli-linux-x64@3.0.76", "@cline/cli-linux-x64/bin/cline"),
    "codebuddy": ("@tencent-ai/agent-sdk@0.3.201", "@tencent-ai/agent-sdk/cli/bin/codebuddy"),
    "qwen-code": ("@qwen-code/qwen-code@0.24.4", ".bin/qwen"),
    "copilot": ("@github/copilot-linux-x64@1.0.102", "@github/copilot-linux-x64/copilot"),
    "skills": ("skills@1.7.4", ".bin/skills"),  # not a client: the installer behind `npx skills add`
    "prettier": ("prettier@3.10.3", "prettier/bin/prettier.cjs"),  # nor is this
}
LEAST_NODE = (22, 19)  # what the newer Pi needs


def program(name):
    return FOLDER / name / "node_modules" / PINNED[name][1]


def install(name):
    package, stamp = PINNED[name][0], FOLDER / name / "installed"
    if stamp.exists() and stamp.read_text() == package and program(name).exists():
        return
    quiet = ["--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"]
    npm = shutil.which("npm") or "npm"  # on Windows it is npm.cmd
    subprocess.run(
        [npm, "install", "--prefix", FOLDER / name, "--ignore-scripts", *quiet, package], check=True
    )
    if not program(name).exists():
        sys.exit(f"{package} was installed without {program(name)}.")
    program(name).chmod(0o755)
    stamp.write_text(package)


def require_node():
    node = shutil.which("node")
    version = subprocess.check_output([node, "--version"], text=True).strip() if node else "v0.0"
    if tuple(map(int, version[1:].split(".")[:2])) < LEAST_NODE:
        sys.exit("The client tests need Node {}.{} or later and npm on PATH.".format(*LEAST_NODE))


if __name__ == "__main__":
    names = sys.argv[1:]
    if not names:
        require_node()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(install, names or PINNED))
