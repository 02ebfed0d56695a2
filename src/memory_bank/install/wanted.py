"""The wanted state: every piece that the installed clients should have."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memory_bank.bank.errors import Refusal
from memory_bank.bank.files import read_text
from memory_bank.install import jsonc, texts
from memory_bank.install.adapters import Part, all_adapters
from memory_bank.install.launcher import hook_command, shell_word
from memory_bank.install.ledger import Ledger, Site, Target
from memory_bank.install.pieces import Piece
from memory_bank.install.record import RULES

HOOK_TIMEOUT_SECONDS = 10


class Wanted(NamedTuple):
    pieces: list[Piece]
    rules_in_files: list[str]  # clients that load the rules without a hook
    remarks: list[str]


class Scene(NamedTuple):
    site: Site
    ledger: Ledger
    target: Target
    wanted: Wanted

    def path(self, written: str) -> str:
        in_project = all_adapters()[self.target.client].folders["project"]
        folders = self.target.folders if self.site.scope == "user" else in_project
        return os.path.normpath(os.path.join(self.site.project, written.format(**folders)))

    def is_users(self, path: str) -> bool:
        """Whether the file exists and we did not create it."""
        record = self.ledger.files.get(os.path.realpath(path))
        return os.path.exists(path) and not (record and record.created)

    def choose(self, part: Part) -> str | None:
        """The part's file: the first candidate that exists, or else the last unless it must not be
        created."""
        paths = [self.path(each) for each in part.get("paths") or [part["path"]]]
        return next(filter(os.path.exists, paths), paths[-1] if part.get("create", True) else None)

    def is_free(self, part: Part, what: str) -> bool:
        """False if writing the part would hide one of the user's own files."""
        taken = [path for each in part.get("hides", ()) if self.is_users(path := self.path(each))]
        if taken:
            self.wanted.remarks.append(
                f"{what} was not added, as it would hide {taken[0]}. Remove that and install again."
            )
        return not taken


def wanted_state(site: Site, ledger: Ledger) -> Wanted:
    wanted = Wanted([], [], [])
    for target in ledger.targets:
        if target.client not in all_adapters():
            raise Refusal(
                f"{site.ledger_path} names {target.client!r}, a client unknown here. Upgrade memory-bank."
            )
        scene = Scene(site, ledger, target, wanted)
        for part in all_adapters()[target.client].parts:
            if part.get("scope", site.scope) == site.scope and (
                "extra" not in part or part["extra"] in target.extras
            ):
                wanted.pieces.extend(
                    each._replace(client=target.client) for each in BUILDERS[part["kind"]](scene, part)
                )
    if ledger.targets:
        rules = texts.rules_text(ledger.rules, ledger.language)
        wanted.pieces.append(Piece("file", os.path.join(site.own_folder, RULES), value=rules))
    if ledger.targets and site.scope == "project":
        from memory_bank.install.pointer import place_pointer

        place_pointer(Scene(site, ledger, ledger.targets[0], wanted))
    return wanted


def instruction(path: str, text: str, part: Part) -> Piece:
    if part.get("block"):
        return Piece("block", path, value=text.strip())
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
    folder, skill = scene.path(part["path"]), texts.skill_files()
    main = os.path.join(folder, "SKILL.md")
    if scene.is_users(main) or os.path.islink(folder):
        if read_text(main) != skill["SKILL.md"]:
            scene.wanted.remarks.append(
                f"{folder} was there already and is left alone, so /mb is that skill."
            )
    elif scene.is_free(part, "The /mb skill"):
        yield from (
            Piece("file", os.path.join(folder, *name.split("/")), value=text) for name, text in skill.items()
        )


def _template(scene: Scene, part: Part) -> Iterator[Piece]:
    launcher, windows = scene.ledger.launcher, os.name == "nt"
    if part.get("windows", windows) == windows and scene.is_free(part, scene.path(part["path"])):
        values = {
            "launcher": launcher,
            "word": shell_word(launcher) if launcher else "",
            **part.get("values", {}),
        }
        values["command"] = hook_command(launcher, values.get("event", ""))
        text = texts.render(part["template"], client=scene.target.client, **values)
        yield Piece("file", scene.path(part["path"]), value=text, executable=part.get("executable", False))


def _hooks(scene: Scene, part: Part) -> Iterator[Piece]:
    for name, event in part["events"].items():
        command = hook_command(scene.ledger.launcher, event)
        timeout = {"timeout": HOOK_TIMEOUT_SECONDS} if part.get("timeout", True) else {}
        entry = {"command": command, **timeout}
        if not part.get("flat"):
            matcher = {"matcher": part["matcher"]} if event == "tool" and "matcher" in part else {}
            entry = {**matcher, "hooks": [{"type": "command", **entry}]}
        yield Piece(
            "hook", scene.choose(part) or "", ("hooks", name), command, entry=entry, seed=part.get("seed", "")
        )


def _allow(scene: Scene, part: Part) -> Iterator[Piece]:
    path = scene.choose(part)
    if path is None or (part.get("only_if_listed") and not _has_key(path, part["keys"])):
        return
    for verb in texts.EVERYDAY_VERBS:
        rule = part["rule"].format(verb=verb)
        yield Piece("item", path, (*part["keys"], rule), rule)


def _has_key(path: str, keys: list[str]) -> bool:
    try:
        return jsonc.find(jsonc.parse(read_text(path)), keys) is not None
    except jsonc.Unreadable:
        return False


BUILDERS: dict[str, Callable[[Scene, Part], Iterator[Piece]]] = {
    "rules": _rules,
    "pointer": _pointer,
    "skill": _skill,
    "template": _template,
    "hooks": _hooks,
    "allow": _allow,
}
