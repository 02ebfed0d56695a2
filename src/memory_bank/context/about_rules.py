"""The hard rules that come with their files, and not in the brief."""

import os
from collections.abc import Sequence

from memory_bank.bank import block
from memory_bank.bank.rules import public_rules, rule_id, rules_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.files import relative
from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.base.markdown import counted, sent_size, shorten_sent
from memory_bank.context.cue import PROMPT_BYTES, Cue
from memory_bank.context.listener import Listener
from memory_bank.context.named_files import places_named_in

if TYPE_CHECKING:
    from memory_bank.bank.prose import ShownRule

LABEL = f"{block.LABEL} Keep the hard rules."
READ_THEM = "`memory-bank show rules`"
MORE = f"{{}} for these files did not fit. Read first: {READ_THEM}"
MOST_PATHS = 100
RuleFiles = Sequence[tuple[Bank, str, str]]  # each one's bank, path and text


class Given(NamedTuple):
    """A rule that a model was given."""

    id: str
    title: str
    why: str


class Arrival(NamedTuple):
    lines: list[str]
    given: list[Given]

    @property
    def bytes_taken(self) -> int:
        """What it adds to a block of records."""
        if not self.lines:
            return 0
        return sent_size(block.wrap("\n".join(self.lines), LABEL)) - sent_size(block.wrap("")) + 1

    def before(self, recalled: str) -> str:
        """One block with the rules, and then what the block of records holds."""
        if not self.lines:
            return recalled
        records = recalled.split("\n")[2:-1]
        return block.wrap("\n".join([*self.lines, *records]), LABEL)


def rules_for(ws: Workspace, files: RuleFiles, cue: Cue, listener: Listener) -> Arrival:
    """As many as the cue's budget holds. The others stay due."""
    due = due_rules(ws, files, cue, listener)
    if not due:
        return Arrival([], [])
    has_next_call = bool(listener.conversation.folder)
    room = cue.budget - sent_size(block.wrap("", LABEL)) - 1
    if not has_next_call:
        room -= sent_size(MORE.format(counted(len(due), "more rule"))) + 1
    taken: list[ShownRule] = []
    for rule in due:
        is_too_long = _bytes([rule]) > room
        shown = _pointer_to(rule) if is_too_long else rule
        if _bytes([*taken, shown]) > room:
            continue
        # A prompt has more room, so a rule that was only pointed to stays due for the next one.
        waits_for_prompt = is_too_long and not cue.prompt and _bytes([rule]) < PROMPT_BYTES
        if listener.hear(f"pointer-{rule.key}" if waits_for_prompt else rule.key):
            taken.append(shown)
    lines = _lines(taken)
    if not has_next_call and len(taken) < len(due):
        lines.append(MORE.format(counted(len(due) - len(taken), "more rule")))
    return Arrival(lines, _given(taken))


def due_rules(ws: Workspace, files: RuleFiles, cue: Cue, listener: Listener) -> "list[ShownRule]":
    """Those that the cue's files bring, and those that an earlier answer had no room for."""
    paths = _paths(ws, cue) if files else []
    waiting = listener.keys("due")
    if not waiting and not _any_is_about(files, paths):
        return []
    from memory_bank.bank.prose import rules_in

    seen = listener.keys("seen")
    due = {}
    for file in files:
        for rule in rules_in(ws, *file):
            is_brought = any(map(rule.guard_about, paths))
            if rule.text.about and (is_brought or rule.key in waiting) and rule.key not in seen:
                listener.conversation.mark(listener.mark_name("due", rule.key))
                due[rule.key] = rule
    for key in waiting - due.keys():  # it was reworded or taken back since
        listener.conversation.clear(listener.mark_name("due", key))
    return list(due.values())


def _any_is_about(files: RuleFiles, paths: Sequence[str]) -> bool:
    """A quick look, which spares most calls the redaction that showing a rule needs."""
    if not paths:
        return False
    guards = {guard for _, _, text in files for rule in public_rules(text) for guard in rule.guards}
    return any(guard.kind == "about" and guard.covers(path) for guard in guards for path in paths)


def _paths(ws: Workspace, cue: Cue) -> list[str]:
    """From the project's top. A link counts under both its names, and a folder as any file in it."""
    named = list(cue.paths)
    if cue.prompt:
        from memory_bank.history.speech import own_words

        named += places_named_in(ws, own_words(cue.prompt))
    paths = []
    for given in named[:MOST_PATHS]:
        places = [os.path.normpath(os.path.join(base, given)) for base in (ws.cwd, ws.project)]
        parents_exist = (place for place in places if os.path.isdir(os.path.dirname(place)))
        place = next(filter(os.path.exists, places), "") or next(parents_exist, places[0])
        inside = "/\0" if os.path.isdir(place) else ""
        paths += [relative(spelling, ws.project) + inside for spelling in (place, os.path.realpath(place))]
    return [path for path in dict.fromkeys(paths) if not os.path.isabs(path)]


def _pointer_to(rule: "ShownRule") -> "ShownRule":
    """Half a rule can mean its opposite, so this gives only enough to find it by."""
    glob = shorten_sent(rule.text.about[0].pattern, 100)
    line = (
        f"- A long rule for `{glob}` starts “{shorten_sent(rule.text.title, 60)}”. Read it first: {READ_THEM}"
    )
    return rule._replace(text=rule.text._replace(lines=(line,), above=()))


def _lines(rules: "Sequence[ShownRule]") -> list[str]:
    from memory_bank.bank.prose import whose
    from memory_bank.bank.rule_text import lines_of

    return lines_of(rule.text.under(f"Hard rules. {whose(rule.bank)}:") for rule in rules if rule.bank)


def _bytes(rules: "Sequence[ShownRule]") -> int:
    return sent_size("\n".join(_lines(rules)))


def _given(rules: "Sequence[ShownRule]") -> list[Given]:
    """Under the IDs that `rules` lists."""
    banks = {rule.bank for rule in rules if rule.bank}
    ids = {(bank, listed.title): listed.id for bank in banks for listed in rules_of(bank)}
    given = []
    for rule in rules:
        if rule.bank:
            title = rule.text.title
            globs = ", ".join(guard.pattern for guard in rule.text.about)
            listed_id = ids.get((rule.bank, title)) or rule_id(rule.bank, title)
            given.append(Given(listed_id, shorten_sent(title, 160), f"a rule about {globs}"))
    return given
