"""The wanted state: every piece that the installed clients should have."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text
from memory_bank.base.git import ancestors
from memory_bank.install import jsonc, texts
from memory_bank.install.adapters import SYSTEM, Part, all_adapters, resolve_folders
from memory_bank.install.launcher import PROGRAM, hook_command
from memory_bank.install.ledger import Ledger, Site, Target
from memory_bank.install.pieces import Piece
from memory_bank.install.record import RULES

HOOK_TIMEOUT_SECONDS = 10


class Wanted(NamedTuple):
    pieces: list[Piece]
    rules_in_files: list[str]  # clients that load the rules without a hook
    remarks: list[str]
    withheld: list[str]  # skill folders that would hide a user's own from one of the clients that share them


class Scene(NamedTuple):
    site: Site
    ledger: Ledger
    target: Target
    wanted: Wanted

    def path(self, written: str, name: str = "") -> str:
        adapter = all_adapters()[self.target.client]
        # The record wins. An upgraded adapter may know folders that it lacks.
        for_user = self.site.scope == "user"
        folders = (
            resolve_folders(adapter, self.site.env) | self.target.folders
            if for_user
            else adapter.folders["project"]
        )
        return os.path.normpath(os.path.join(self.site.project, written.format(**folders, name=name)))

    def needs(self, part: Part) -> bool:
        """Whether the part's conditions hold. A team's config has to serve every system."""
        return (
            part.get("scope", self.site.scope) == self.site.scope
            and part.get("extra") in (None, *self.target.extras)
            and (part.get("system", SYSTEM) == SYSTEM or self.site.scope == "project")
            and len(set(map(self.path, part.get("unless_same", ())))) != 1
        )

    def is_users(self, path: str) -> bool:
        """Whether the file exists and we did not create it."""
        record = self.ledger.files.get(os.path.realpath(path))
        return os.path.exists(path) and not (record and record.created)

    def choose(self, part: Part) -> str | None:
        """The part's file: the first candidate that exists, or else the last unless it must not be
        created."""
        paths = [self.path(each) for each in part.get("paths") or [part["path"]]]
        return next(filter(os.path.exists, paths), paths[-1] if part.get("create", True) else None)

    @property
    def command_names(self) -> tuple[str, ...]:
        return ("mb", *texts.ALIASES) if "aliases" in self.target.extras else ("mb",)

    def is_free(self, part: Part, name: str) -> bool:
        """False if the user has a skill or a command of this name, which ours could hide."""
        paths = [self.path(each, name) for each in part.get("hides", ())]
        ours = texts.skill_files(name)["SKILL.md"]
        if taken := [path for path in paths if self.is_users(path) and read_text(path) != ours]:
            self.wanted.remarks.append(
                f"/{name} was not added, as it could hide {taken[0]}. Remove that and install again."
            )
        return not taken


def wanted_state(site: Site, ledger: Ledger) -> Wanted:
    wanted = Wanted([], [], [], [])
    for target in ledger.targets:
        if target.client not in all_adapters():
            raise Refusal(
                f"{site.ledger_path} names {target.client!r}, a client unknown here. Upgrade memory-bank."
            )
        scene = Scene(site, ledger, target, wanted)
        for part in filter(scene.needs, all_adapters()[target.client].parts):
            built = BUILDERS[part["kind"]](scene, part)
            wanted.pieces.extend(each._replace(client=target.client, part=part | each.part) for each in built)
    wanted.pieces[:] = [each for each in wanted.pieces if not each.path.startswith(tuple(wanted.withheld))]
    if ledger.targets:
        rules = texts.rules_text(ledger.rules, ledger.language)
        wanted.pieces.append(Piece("file", os.path.join(site.own_folder, RULES), value=rules))
    if ledger.targets and site.scope == "project":
        from memory_bank.install.pointer import place_pointer

        place_pointer(Scene(site, ledger, ledger.targets[0], wanted))
    return wanted


def instruction(path: str, text: str, part: Part) -> Piece:
    if part.get("block"):
        return Piece("block", path, value=text.strip(), part=part)
    return Piece("file", path, value=part.get("header", "") + text)


def _rules(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    # With a stranger's file in the place of ours, the hook has to bring the rules.
    if path and (
        part.get("block") or not scene.is_users(path) or read_text(path).startswith("# Memory bank rules")
    ):
        scene.wanted.rules_in_files.append(scene.target.client)
        yield instruction(path, texts.rules_text(scene.ledger.rules, scene.ledger.language), part)


def _pointer(scene: Scene, part: Part) -> Iterator[Piece]:
    yield instruction(scene.path(part["path"]), texts.pointer_text(), part)


def _skill(scene: Scene, part: Part) -> Iterator[Piece]:
    for name in scene.command_names:
        folder, skill = scene.path(part["path"], name), texts.skill_files(name)
        main = os.path.join(folder, "SKILL.md")
        if scene.is_users(main) or os.path.islink(folder):
            if read_text(main) != skill["SKILL.md"]:
                scene.wanted.remarks.append(
                    f"{folder} was there already and is left alone, so /{name} is that skill."
                )
        elif scene.is_free(part, name):
            yield from (
                Piece("file", os.path.join(folder, *each.split("/")), value=skill[each]) for each in skill
            )
        else:
            scene.wanted.withheld.append(folder + os.sep)


def _command(scene: Scene, part: Part) -> Iterator[Piece]:
    for name in scene.command_names:
        if scene.is_free(part, name):
            text = texts.command_text(name, part.get("arguments", ""))
            yield Piece("file", scene.path(part["path"], name), value=text)


def _template(scene: Scene, part: Part) -> Iterator[Piece]:
    mcp = "mcp" in scene.target.extras and "adds_mcp" in part
    text = texts.render(part["template"], client=scene.target.client, launcher=scene.ledger.launcher, mcp=mcp)
    yield Piece("file", scene.path(part["path"]), value=text)


def _scripts(scene: Scene, part: Part) -> Iterator[Piece]:
    """Hooks that are files named after their events. A team's config has to serve every system."""
    usable = (
        path for path in map(scene.path, part["paths"]) if not any(map(os.path.isfile, ancestors(path)))
    )
    folder, launcher = next(usable, ""), scene.ledger.launcher
    suffixes = ("", ".ps1") if scene.site.scope == "project" else (".ps1",) if os.name == "nt" else ("",)
    for name, event in part["events"].items() if folder else ():
        for suffix in suffixes:
            template = f"adapters/templates/hook{suffix or '.sh'}.j2"
            text = texts.render(
                template, command=hook_command(launcher, event), launcher=launcher, event=event
            )
            path = os.path.join(folder, name + suffix)
            yield Piece("file", path, value=text, executable=not suffix, part={"event": name})


def _hooks(scene: Scene, part: Part) -> Iterator[Piece]:
    for name, event in part["events"].items():
        command = hook_command(scene.ledger.launcher, event)
        timeout = {"timeout": HOOK_TIMEOUT_SECONDS} if part.get("timeout", True) else {}
        entry = {"command": command, **timeout}
        if not part.get("flat"):
            matcher = {"matcher": part["matcher"]} if event == "tool" and "matcher" in part else {}
            entry = {**matcher, "hooks": [{"type": "command", **entry}]}
        path, seed = scene.choose(part) or "", part.get("seed", "")
        yield Piece("hook", path, ("hooks", name), command, entry=entry, seed=seed, part={"event": name})


def _allow(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None or (part.get("only_if_listed") and not _has_key(path, part["keys"])):
        return
    for verb in texts.EVERYDAY_VERBS:
        rule = part["rule"].format(verb=verb)
        yield Piece("item", path, (*part["keys"], rule), rule)


def _mcp(scene: Scene, part: Part) -> Iterator[Piece]:
    if "mcp" in scene.target.extras and (path := scene.choose(part)):
        program = scene.ledger.launcher or PROGRAM
        command = (
            {"command": [program, "mcp"]} if part.get("one_list") else {"command": program, "args": ["mcp"]}
        )
        keys, server = (*part.get("keys", ["mcpServers"]), PROGRAM), {**command, **part.get("server", {})}
        yield Piece(
            "table" if path.endswith(".toml") else "key", path, keys, server, seed=part.get("seed", "")
        )


def _has_key(path: str, keys: list[str]) -> bool:
    try:
        return jsonc.find(jsonc.parse(read_text(path)), keys) is not None
    except jsonc.Unreadable:
        return False


BUILDERS: dict[str, Callable[[Scene, Part], Iterator[Piece]]] = {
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
