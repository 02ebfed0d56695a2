"""One reader for each task tracker and spec tool. Nothing here writes."""

import os
from collections.abc import Callable, Iterator

from memory_bank.bank.foreign import backlog_md, beads, kiro, openspec, spec_kit
from memory_bank.bank.foreign.importers import MarkdownFile, OtherMemory, markdown_files
from memory_bank.bank.foreign.tracked import Tracked, skipped
from memory_bank.bank.foreign.tracker_folders import tracker_around, trackers_in
from memory_bank.base.files import is_inside, relative

# Each takes a file and its path within the tool's folder.
READERS: dict[str, Callable[[MarkdownFile, list[str]], Tracked | None]] = {
    "backlog.md": backlog_md.read_file,
    "openspec": openspec.read_file,
    "spec-kit": spec_kit.read_file,
    "kiro": kiro.read_file,
}
TRACKERS = ("beads", *READERS)


def named_trackers(path: str) -> list[OtherMemory]:
    """None unless the path is a tracker's folder or lies in one."""
    tracker = tracker_around(path)
    if not tracker:
        return []
    if os.path.basename(path) == ".specify":  # its features lie beside it
        beside = trackers_in(os.path.dirname(path))
        return [OtherMemory(tool, root) for tool, root in beside if tool == tracker.tool]
    return [OtherMemory(tracker.tool, path)]


def root_of(source: OtherMemory) -> str:
    """The whole of the tracker, of which the source may be a part."""
    if source.tool == "beads":
        return source.path if os.path.isfile(source.path) else os.path.join(source.path, "issues.jsonl")
    tracker = tracker_around(source.path)
    return tracker.root if tracker else source.path


def read_tracker(source: OtherMemory, limit: str) -> Iterator[Tracked]:
    """Links are followed only as far as `limit`."""
    root = root_of(source)
    if source.tool == "beads":
        if os.path.isfile(root) and is_inside(root, limit):
            yield from beads.read_issues(root)
        else:
            yield skipped(root, "it is missing")
        return
    for file in markdown_files(source.path, limit):
        if file.problem:
            yield skipped(file.path, file.problem)
        elif tracked := READERS[source.tool](file, relative(file.path, root).split("/")):
            yield tracked._replace(found=tracked.found._replace(content=file.text, guess=file.guess))
