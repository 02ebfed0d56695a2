"""How to start each real client without a terminal, and what its tools are called."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from clients.offline import ERRAND, PORT
from clients.pinned import FOLDER, program
from support import write

URL = f"http://127.0.0.1:{PORT}"
NODE = shutil.which("node")  # found before a test clears the environment
# With its own process namespace too, no daemon of a client outlives the run.
NAMESPACE = [
    "unshare",
    *["--map-root-user"] * (os.geteuid() != 0),
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]


def run(command, **more):
    return {"run": command, **more}


def read(path):
    return {"read": str(path)}


def say(text, **more):
    return {"say": text, **more}


def in_subagent(step):
    return step | {"subagent": True}


KILL = {"kill": True}


class Talk(NamedTuple):
    requests: list[str]  # all the text of each request to the model
    subagent_requests: list[str]
    output: str

    @property
    def first(self):
        return self.requests[0]

    @property
    def last(self):
        return self.requests[-1]


def claude_code(project, prompt):
    off = (
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "DISABLE_TELEMETRY",
        "DISABLE_AUTOUPDATER",
        "DISABLE_ERROR_REPORTING",
    )
    trust = {"projects": {str(top(project)): {"hasTrustDialogAccepted": True}}}
    merge_json(project.home / ".claude.json", trust)
    env = dict.fromkeys(off, "1") | {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "dummy-key",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
    }
    return ["-p", prompt, "--permission-mode", "manual"], env


def codex(project, prompt):
    config = project.home / ".codex" / "config.toml"
    own = config.read_text() if config.exists() else ""
    if "[model_providers.fake]" not in own:
        write(
            config,
            f"""model_provider = "fake"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true
{own}
[model_providers.fake]
name = "fake"
base_url = "{URL}/v1"
env_key = "FAKE_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects."{top(project)}"]
trust_level = "trusted"
""",
        )
    return ["exec", "--dangerously-bypass-hook-trust", prompt], {"FAKE_KEY": "dummy-key"}


def opencode_family(prefix, *flags, commands=True):
    def start(project, prompt):
        model = {"tool_call": True, "limit": {"context": 200_000, "output": 4000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"m": model},
        }
        config = {
            "model": "fake/m",
            "small_model": "fake/m",
            "enabled_providers": ["fake"],
            "provider": {"fake": provider},
        }
        config |= {"autoupdate": False, "share": "disabled", "snapshot": False}
        path = write(project.home.parent / "model.json", json.dumps(config))
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE", "SESSION_INGEST")
        env = {f"{prefix}_DISABLE_{each}": "1" for each in off} | {f"{prefix}_CONFIG": path}
        env |= {"npm_config_offline": "true", "KILO_TELEMETRY_LEVEL": "off", "KILO_NO_DAEMON": "1"}
        words = ["--command", *prompt[1:].split()] if commands and prompt.startswith("/") else [prompt]
        return ["run", *flags, "--title", "t", *words], env

    return start


def pi(project, prompt):
    model = {"id": "m", "contextWindow": 200_000, "maxTokens": 4000}
    provider = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "dummy", "models": [model]}
    merge_json(project.home / ".pi/agent/models.json", {"providers": {"fake": provider}})
    settings = {"defaultProvider": "fake", "defaultModel": "m", "enableInstallTelemetry": False}
    merge_json(project.home / ".pi/agent/settings.json", settings)
    merge_json(project.home / ".pi/agent/trust.json", {str(top(project)): True})
    return ["-p", prompt], {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}


def cline(project, prompt):
    env = {"CLINE_NO_AUTO_UPDATE": "1", "CLINE_TELEMETRY_DISABLED": "1"}
    merge_json(
        project.home / ".cline/data/settings/global-settings.json",
        {"telemetryOptOut": True, "autoUpdateEnabled": False},
    )
    login = ["auth", "-p", "openai-compatible", "-k", "dummy", "-m", "fake", "-b", f"{URL}/v1"]
    offline(project.having(**env), [program("cline"), *login], [])
    return ["--act", prompt], env


def qwen_code(project, prompt):
    settings = {
        "security": {"auth": {"selectedType": "openai"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "memory": {"enableManagedAutoMemory": False},  # its requests would take the script's steps
        # As it comes, a model judges each call.
        "tools": {"approvalMode": "default", "todoWrite": {"enabled": True}},
    }
    merge_json(project.home / ".qwen/settings.json", settings)
    env = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_MODEL": "m"}
    # Without a terminal it has a shell only if a flag allows some command. The settings then decide the rest.
    return ["--allowed-tools", "run_shell_command(true),agent", "-p", prompt], env


def codebuddy(project, prompt):
    off = (
        "DISABLE_TELEMETRY",
        "DISABLE_AUTOUPDATER",
        "DISABLE_GALILEO",
        "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE",
        "CODEBUDDY_REMOTE_CONFIG_DISABLED",
    )
    env = dict.fromkeys(off, "1") | {"CODEBUDDY_API_KEY": "dummy", "CODEBUDDY_BASE_URL": f"{URL}/v1"}
    return ["-p", "--model", "fake", prompt], env


def copilot(project, prompt):
    write(project.home / ".copilot/config.json", json.dumps({"trustedFolders": [top(project)]}))
    env = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "m",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "128000",
        "XDG_CACHE_HOME": FOLDER / "copilot/cache",  # it unpacks itself there, which takes seconds
    }
    # What a user would approve when asked. No rule of its own can name one verb, so `install` grants none.
    approved = ("shell(memory-bank)", "memory-bank", "shell(sh)", "shell(python)")
    return ["-p", prompt, *(f"--allow-tool={rule}" for rule in approved)], env


def shell_tool(name, key="command", **more):
    return lambda command: {"tool": name, "input": {key: command, **more}}


def read_tool(name, key):
    return lambda path: {"tool": name, "input": {key: path}}


# name: (start, shell tool, read tool)
DRIVERS = {
    "claude-code": (claude_code, shell_tool("Bash"), read_tool("Read", "file_path")),
    "codex": (
        codex,
        shell_tool("exec_command", "cmd"),
        lambda path: shell_tool("exec_command", "cmd")(f"cat {path}"),
    ),
    "opencode-1": (
        opencode_family("OPENCODE"),
        shell_tool("bash", description="run"),
        read_tool("read", "filePath"),
    ),
    "opencode-2": (
        opencode_family("OPENCODE", "--standalone", commands=False),
        shell_tool("shell"),
        read_tool("read", "path"),
    ),
    "kilo": (opencode_family("KILO"), shell_tool("bash", description="run"), read_tool("read", "filePath")),
    "pi": (pi, shell_tool("bash"), read_tool("read", "path")),
    "pi-old": (pi, shell_tool("bash"), read_tool("read", "path")),
    "cline": (
        cline,
        lambda command: {"tool": "run_commands", "input": {"commands": [command]}},
        lambda path: {"tool": "read_files", "input": {"files": [{"path": path}]}},
    ),
    "qwen-code": (qwen_code, shell_tool("run_shell_command"), read_tool("read_file", "file_path")),
    "copilot": (copilot, shell_tool("bash", description="run"), read_tool("view", "path")),
    "codebuddy": (codebuddy, shell_tool("Bash"), read_tool("Read", "file_path")),
}


def delegate(client, kind):
    """The steps that send a subagent of that kind on the errand, and wait for it."""
    errand = {"description": "Look around", "prompt": ERRAND}
    if client == "codex":
        spawn = {"task_name": "look", "message": ERRAND, "fork_turns": "all" if kind == "forked" else "none"}
        return [
            {"tool": "spawn_agent", "namespace": "collaboration", "input": spawn},
            {"tool": "wait_agent", "namespace": "collaboration", "input": {}},
        ]
    if client == "cline":
        return [{"tool": "spawn_agent", "input": {"systemPrompt": "You read code.", "task": ERRAND}}]
    if client == "copilot":
        return [{"tool": "task", "input": errand | {"agent_type": kind, "name": "look", "mode": "sync"}}]
    if client == "opencode-2":
        return [{"tool": "subagent", "input": errand | {"agent": kind}}]
    if client == "qwen-code":
        return [{"tool": "agent", "input": errand | {"subagent_type": kind, "run_in_background": False}}]
    tool = "task" if client in ("opencode-1", "kilo") else "Agent"
    return [{"tool": tool, "input": errand | {"subagent_type": kind}}]


def write_todos(client, todos):
    """The steps that write the agent's to-do list, given as text and status. OpenCode 2 keeps none."""
    if client == "opencode-2":
        return []
    if client == "codex":
        plan = [{"step": text, "status": status} for text, status in todos.items()]
        return [{"tool": "update_plan", "input": {"plan": plan}}]
    if client == "qwen-code":
        items = [{"id": text, "content": text, "status": status} for text, status in todos.items()]
        return [{"tool": "todo_write", "input": {"todos": items}}]
    if client == "copilot":
        rows = ", ".join(
            str((text, text, state.replace("completed", "done"))) for text, state in todos.items()
        )
        query = f"INSERT INTO todos (id, title, status) VALUES {rows}"
        return [{"tool": "sql", "input": {"description": "plan", "query": query}}]
    if client == "opencode-1":
        items = [{"content": text, "status": status, "priority": "high"} for text, status in todos.items()]
        return [{"tool": "todowrite", "input": {"todos": items}}]
    steps = []
    for number, (text, status) in enumerate(todos.items(), 1):
        steps.append({"tool": "TaskCreate", "input": {"subject": text, "description": text}})
        steps.append({"tool": "TaskUpdate", "input": {"taskId": str(number), "status": status}})
    return steps


def talk(project, client, prompt, *steps, flags=()):
    """One conversation, in which the model takes the steps in order."""
    start, shell, reader = DRIVERS[client]
    arguments, env = start(project, prompt)
    path = os.pathsep.join([*{os.path.dirname(NODE)} - {"/usr/bin"}, project.environment()["PATH"]])
    for profile in (".profile", ".bash_profile"):  # login shells reset PATH
        write(project.home / profile, f'export PATH="{path}"\n')
    script = [
        step | (shell(step["run"]) if "run" in step else reader(step["read"]) if "read" in step else {})
        for step in steps
    ]
    env |= {"PATH": path, "PWD": project.root, "SHELL": "/bin/bash"}
    result = offline(project.having(**env), [program(client), *arguments, *flags], script)
    assert result["requests"], result["output"]
    return Talk(texts_of(result["requests"]), texts_of(result["subagent_requests"]), result["output"])


def texts_of(requests):
    """Qwen Code escapes the brackets in what hooks say, and the tests read them as any other client's."""
    texts = ["\n".join(strings(request)) for request in requests]
    return [text.replace("&lt;", "<").replace("&gt;", ">") for text in texts]


def offline(project, command, steps):
    exchange = project.home.parent / "exchange.json"
    exchange.write_text(json.dumps({"command": list(map(str, command)), "steps": steps}))
    project.run(*NAMESPACE, sys.executable, Path(__file__).with_name("offline.py"), exchange)
    return json.loads(exchange.read_text())


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


def top(project):
    return project.git("rev-parse", "--show-toplevel").strip()


def merge_json(path, values):
    write(path, json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))
