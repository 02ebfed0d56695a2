"""The wanted state: every piece that the installed clients should have."""

import os

from memory_bank.base.errors import Refusal
from memory_bank.install import texts
from memory_bank.install.adapters import all_adapters
from memory_bank.install.git_hook import wanted_hooks
from memory_bank.install.ledger import Ledger, Site
from memory_bank.install.parts import pieces_of
from memory_bank.install.pieces import Piece
from memory_bank.install.pointer import place_pointer
from memory_bank.install.record import RULES
from memory_bank.install.scene import Scene, Wanted


def wanted_state(site: Site, ledger: Ledger, added_git_hook: str = "") -> Wanted:
    wanted = Wanted(pieces=[], rules_in_files=[], remarks=[], withheld=[])
    if not ledger.targets:
        return wanted
    pieces: list[Piece] = []
    for target in ledger.targets:
        adapter = all_adapters().get(target.client)
        if adapter is None:
            raise Refusal(
                f"{site.ledger_path} names {target.client!r}, a client unknown here. Upgrade memory-bank."
            )
        scene = Scene(site, ledger, target, wanted)
        for part in filter(scene.needs, adapter.parts):
            pieces.extend(pieces_of(scene, part))
    wanted.pieces.extend(piece for piece in pieces if not piece.path.startswith(tuple(wanted.withheld)))

    rules = texts.rules_text(ledger.rules, ledger.language)
    wanted.pieces.append(Piece("file", os.path.join(site.own_folder, RULES), value=rules))
    if site.scope == "project":
        place_pointer(Scene(site, ledger, ledger.targets[0], wanted))
    wanted.pieces.extend(wanted_hooks(ledger, added_git_hook))
    return wanted
