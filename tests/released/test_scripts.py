"""A script that calls the verbs from Python, as the manual shows."""

import sys

SCRIPT = """
import os
from memory_bank.bank.workspace import locate
from memory_bank.commands import note, search

def composer(bank, kind, title, text, fields):
    from memory_bank.bank.compose import new_record

    return new_record(bank, kind, title.upper(), text, fields)

ws = locate(".", os.environ)
note.run(ws, "Webhook retries", "Three days.", "api", None, (), None, None, (), composer, False)
print([(hit["title"], hit["type"]) for hit in search.run(ws, "webhook retries").data["hits"]])
"""


def test_a_script_written_for_the_first_release(bank):
    assert bank.run(sys.executable, "-c", SCRIPT).stdout.strip() == "[('WEBHOOK RETRIES', 'api')]"
