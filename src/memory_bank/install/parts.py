"""The pieces that each kind of part in an adapter stands for."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from memory_bank.base.files import read_text
from memory_bank.base.git import ancestors
from memory_bank.install import jsonc, texts
from memory_bank.install.adapter_format import Event, Part, PartKind
from memory_bank.install.launcher import HOOK_TIMEOUT_SECONDS, PROGRAM, hook_command, never_failing
from memory_bank.install.pieces import Piece
from memory_bank.install.scene import Scene


def pieces_of(scene: Scene, part: Part) -> Iterator[Piece]:
    for piece in BUILDERS[part.kind](scene, part):
        yield piece._replace(client=scene.target.client, part=part)


def instruction(path: str, text: str, part: Part) -> Piece:
    if part.block:
        # Formatters want an empty line between each marker and the text.
        return Piece("block", path, value=f"\n{text.strip()}\n", part=part)
    return Piece("file", path, value=part.header + text, part=part)


def _rules(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None:
        return
    if not part.block and scene.is_users(path) and not _has_our_rules(path, part):
        return  # with a stranger's file in the place of ours, the hook has to bring the rules
    scene.wanted.rules_in_files.append(scene.target.client)
    yield instruction(path, texts.rules_text(scene.ledger.rules, scene.ledger.language), part)


def _has_our_rules(path: str, part: Part) -> bool:
    return read_text(path).removeprefix(part.header).startswith("# Memory bank rules")


def _pointer(scene: Scene, part: Part) -> Iterator[Piece]:
    yield instruction(scene.path(part.path), texts.pointer_text(), part)


def _skill(scene: Scene, part: Part) -> Iterator[Piece]:
    for name in scene.command_names:
        folder = scene.path(part.path, name)
        main_file = os.path.join(folder, "SKILL.md")
        skill = texts.skill_files(name)
        if scene.is_users(main_file) or os.path.islink(folder):
            if read_text(main_file) != skill["SKILL.md"]:
                scene.wanted.remarks.append(
                    f"{folder} was there already and is left alone, so /{name} is that skill."
                )
        elif scene.is_free(part, name):
            for path, text in skill.items():
                yield Piece("file", os.path.join(folder, *path.split("/")), value=text)
        else:
            scene.wanted.withheld.append(folder + os.sep)


def _command(scene: Scene, part: Part) -> Iterator[Piece]:
    for name in scene.command_names:
        if scene.is_free(part, name):
            yield Piece("file", scene.path(part.path, name), value=texts.command_text(name, part.arguments))


def _template(scene: Scene, part: Part) -> Iterator[Piece]:
    mcp = part.adds_mcp and "mcp" in scene.target.extras
    text = texts.render(part.template, client=scene.target.client, launcher=scene.ledger.launcher, mcp=mcp)
    yield Piece("file", scene.path(part.path), value=text)


def _scripts(scene: Scene, part: Part) -> Iterator[Piece]:
    """Hooks that are files named after their events."""
    folder = next(filter(_can_be_a_folder, map(scene.path, part.paths)), None)
    if folder is None:
        return
    launcher = scene.ledger.launcher
    for client_event, event in part.events.items():
        for suffix in _script_suffixes(scene):
            text = texts.render(
                f"adapters/templates/hook{suffix or '.sh'}.j2",
                command=hook_command(launcher, event),
                launcher=launcher,
                event=event,
                matcher=part.matchers.get(event),
            )
            path = os.path.join(folder, client_event + suffix)
            yield Piece("file", path, value=text, executable=not suffix, client_event=client_event)


def _can_be_a_folder(path: str) -> bool:
    return not any(map(os.path.isfile, ancestors(path)))


def _script_suffixes(scene: Scene) -> list[str]:
    if scene.site.scope == "project":  # a team's config has to serve every system
        return ["", ".ps1"]
    return [".ps1"] if os.name == "nt" else [""]


def _hooks(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None:
        return
    for client_event, event in part.events.items():
        command = hook_command(scene.ledger.launcher, event, denies_by_exit=part.denies_by_exit)
        if part.denies_on_failure:
            command = never_failing(command, event)
        yield Piece(
            "hook",
            path,
            keys=("hooks", client_event),
            value=command,
            entry=hook_entry(part, event, command),
            seed=part.seed,
            client_event=client_event,
        )


def hook_entry(part: Part, event: Event, command: str) -> dict[str, Any]:
    handler: dict[str, Any] = {"command": command}
    if part.timeout:
        handler["timeout"] = HOOK_TIMEOUT_SECONDS
    if part.typed or not part.flat:
        handler = {"type": "command", **handler}
    entry = handler if part.flat else {"hooks": [handler]}
    if event in part.matchers:
        return {"matcher": part.matchers[event], **entry}
    return entry


def _allow(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None or (part.only_if_listed and not _has_key(path, part.keys)):
        return
    for verb in texts.EVERYDAY_VERBS:
        rule = part.rule.format(verb=verb)
        yield Piece("item", path, keys=(*part.keys, rule), value=rule)


def _has_key(path: str, keys: Sequence[str]) -> bool:
    try:
        return jsonc.find(jsonc.parse(read_text(path)), keys) is not None
    except jsonc.Unreadable:
        return False


def _mcp(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None or "mcp" not in scene.target.extras:
        return
    program = scene.ledger.launcher or PROGRAM
    if part.one_list:
        server = {"command": [program, "mcp"], **part.server}
    else:
        server = {"command": program, "args": ["mcp"], **part.server}
    kind = "table" if path.endswith(".toml") else "key"
    servers_key = part.keys or ["mcpServers"]
    yield Piece(kind, path, keys=(*servers_key, PROGRAM), value=server, seed=part.seed)


BUILDERS: dict[PartKind, Callable[[Scene, Part], Iterator[Piece]]] = {
    "rules": _rules,
    "pointer": _pointer,
    "skill": _skill,
    "command": _command,
    "template": _template,
    "plugin": _template,
    "scripts": _scripts,
    "hooks": _hooks,
    "allow": _allow,
    "mcp": _mcp,
}
