"""GitHub Copilot in VS Code's own agent, which runs the CLI's hook files but wants Claude Code's replies."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, table_at, text_at

USUAL_NAMES = {
    "run_in_terminal": "Bash",
    "create_file": "Write",
    "replace_string_in_file": "Edit",
    "multi_replace_string_in_file": "Edit",
    "insert_edit_into_file": "Edit",
    "edit_notebook_file": "Edit",
}


class CopilotChat(Dialect):
    name = "copilot"
    reports_failure = False

    def translated(self, payload: Payload) -> Payload:
        tool = text_at(payload, "tool_name")
        given = table_at(payload, "tool_input")
        if "replacements" in given:
            given = {"files": given["replacements"], "edits": []}
        usual = payload | {
            "session_id": text_at(payload, "session_id", "sessionId"),
            "tool_name": USUAL_NAMES.get(tool, tool),
            "tool_input": given,
        }
        if payload.get("source") == "new":
            usual["source"] = "startup"
        return usual


DIALECT = CopilotChat()
