"""The files of other worktrees that the index holds, and how they are read."""

import os
import zlib
from collections.abc import Iterator, Sequence

from memory_bank.bank.layout import Layout, is_adr
from memory_bank.bank.siblings import family_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.base.names import derived_id

if TYPE_CHECKING:
    from memory_bank.bank.parsed import Item, ParsedFile

# These tell of the work in a checkout, which threads and the map have their own ways to share.
NOT_SHARED = ("session", "conversation", "daily", "map")


class Origin(NamedTuple):
    branch: str
    rules: Sequence[str] = ()  # for its file of rules: the only ones that are new


class SiblingFolder(NamedTuple):
    path: str
    names: list[str]  # of the files to index
    bank: Bank  # as its own worktree sees it, so that IDs are the same after the merge
    layout: Layout
    origin: Origin

    @property
    def salt(self) -> int:
        return zlib.crc32(ascii(self.origin).encode())


def sibling_folders(ws: Workspace, seconds: float | None) -> Iterator[SiblingFolder]:
    family = family_of(ws, seconds)
    if family is None:
        return
    for sibling in family.siblings:
        bank = Bank("team", os.path.normpath(os.path.join(sibling.top, family.places.bank)), sibling.top)
        layout = Layout(native=True, has_checklist=False)
        if sibling.rules:
            name = os.path.basename(family.places.rules)
            yield SiblingFolder(bank.root, [name], bank, layout, Origin(sibling.branch, sibling.rules))
        by_folder: dict[str, list[str]] = {}
        for path in sibling.files:
            folder, _, name = path.rpartition(os.sep)
            by_folder.setdefault(folder, []).append(name)
        for folder, names in by_folder.items():
            path = os.path.normpath(os.path.join(sibling.top, folder))
            if path.startswith(bank.root + os.sep):
                yield SiblingFolder(path, names, bank, layout, Origin(sibling.branch))
            else:
                decisions = Layout(native=False, has_checklist=False, decisions_only=True)
                adrs = list(filter(is_adr, names))
                yield SiblingFolder(path, adrs, bank._replace(root=path), decisions, Origin(sibling.branch))


def read_sibling_file(
    bank: Bank, path: str, layout: Layout, origin: Origin, most_characters: int | None
) -> "ParsedFile":
    """Its problems are left for its own worktree to report."""
    from memory_bank.bank.entries import read_file
    from memory_bank.bank.parsed import ParsedFile

    if not bank._replace(limit=os.path.realpath(bank.limit)).contains(path):
        return ParsedFile([], [])
    parsed = read_file(bank, path, layout, most_characters)
    items = [item for item in parsed.items if item.entry.type not in NOT_SHARED]
    if origin.rules:
        items = [_only_new_rules(item, origin) for item in items[:1]]
    tasks = [task._replace(scope="sibling") for task in parsed.tasks]
    return ParsedFile([_as_a_siblings(item, origin.branch) for item in items], tasks)


def _only_new_rules(item: "Item", origin: Origin) -> "Item":
    new_lines = "\n".join(origin.rules).split("\n")
    lines = [line if line.rstrip() in new_lines else "" for line in item.text.split("\n")]
    entry = item.entry._replace(id=derived_id(item.entry.id, origin.branch), summary=new_lines[0])
    return item._replace(entry=entry, text="\n".join(lines), links=[])


def _as_a_siblings(item: "Item", branch: str) -> "Item":
    """Until it is merged, it hides none of our own records."""
    links = [link for link in item.links if link[0] not in ("supersedes", "copy-of")]
    links += [("supersedes-there", target) for kind, target in item.links if kind == "supersedes"]
    return item._replace(entry=item.entry._replace(scope="sibling", mount=branch), links=links)
