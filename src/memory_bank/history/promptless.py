"""Telling an empty chat from one whose prompts a reader has missed, as when a client's format changes."""

import json
import re
from itertools import islice

from memory_bank.history import client_files
from memory_bank.history.events import Reader, Record, Transcript

NO_PROMPT = "it has content, but no prompt was found in it"
MOST_RECORDS = 200
AGENTS_EVENTS = ("assistant", "command", "edit", "todos", "plan")
CALLS_OUR_SKILL = r"(?<![\w/.])[/$](?:skill:)?(?:mb|memory-bank)\b"
# The types of record that clients write even if nobody says anything.
BOOKKEEPING = (
    r"summary|system|progress|attachment|queue-operation|last-prompt|turn_context|event_msg|custom|label"
    r"|session[\w.]*|hook\.\w+|[\w-]+[-_](?:snapshot|title|name|mode|change|state)"
)


def has_lost_prompts(reader: Reader, transcript: Transcript) -> bool:
    """For a transcript that yielded no prompt."""
    has_user_turn = False
    has_agent_turn = False
    for event in reader.read(transcript, {"glance": True}):
        if event.kind == "user":
            if re.search(CALLS_OUR_SKILL, event.text):
                return False
            has_user_turn = True
        elif event.kind in AGENTS_EVENTS and (event.text or event.todos):
            has_agent_turn = True
    return has_agent_turn or (not has_user_turn and has_unknown_records(transcript))


def has_unknown_records(transcript: Transcript) -> bool:
    if not transcript.path.endswith(".jsonl"):
        return False
    return any(map(_may_be_a_message, islice(client_files.records(transcript.path, {}), MOST_RECORDS)))


def _may_be_a_message(record: Record) -> bool:
    if (
        record is client_files.SKIPPED
        or record.get("isMeta")
        or re.fullmatch(BOOKKEEPING, str(record.get("type")))
    ):
        return False
    text = json.dumps({key: record[key] for key in record.keys() - {"cwd"}}, ensure_ascii=False)
    has_words = re.search(r"\w \w|[^\x00-\x7f]", text)
    return bool(has_words) and not re.search('"role": "(?:developer|system)"', text)
