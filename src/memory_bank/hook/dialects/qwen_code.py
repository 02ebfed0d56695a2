"""Qwen Code. It escapes < and > in what a hook says, which `bank.block` and the budgets allow for."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, text_at


class QwenCode(Dialect):
    name = "qwen-code"
    shows_lines_at_stop = True

    def prompt(self, payload: Payload) -> str:
        """Its `prompt` has skills and files expanded, but in Vim mode there is no other."""
        return text_at(payload, "submitted_prompt", "prompt")

    def printed(self, result: str) -> str:
        """The report on any command, even one that went well, has a line that starts with "Error:"."""
        report = result.partition("\nOutput: ")[2].partition("\nExit Code: ")[0]
        output, has_error_line, _ = report.rpartition("\nError: ")
        return output if has_error_line else result

    def shows_line(self, event: str, payload: Payload) -> bool:
        return True


DIALECT = QwenCode()
