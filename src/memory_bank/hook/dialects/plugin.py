"""Our own plugins, in hooks/. One that does not ask for the line gives all that we print to the model."""

import json

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, text_at


class Plugin(Dialect):
    name = "plugin"
    asks_each_time = True

    def client(self, payload: Payload) -> str:
        return text_at(payload, "plugin") or self.name

    def shows_line(self, event: str, payload: Payload) -> bool:
        return event != "stop" and payload.get("shows_line") is True

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        return _reply(text, line)

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return _reply(text, line)


def _reply(text: str, line: str) -> str:
    return json.dumps({"line": line, "text": text}) if line else text


DIALECT = Plugin()
