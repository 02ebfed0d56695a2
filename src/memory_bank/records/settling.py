"""Taking page edits in for commands that otherwise only read."""

from memory_bank.bank.page_files import edited_pages
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal


def settle_pages(ws: Workspace, lock_seconds: float) -> None:
    """For commands that otherwise only read: take edits in if there are any and the bank can be written."""
    if edited_pages(ws):
        from memory_bank.records.writing import writing

        try:
            with writing(ws, lock_seconds=lock_seconds):
                pass
        except (Refusal, OSError) as error:
            ws.tell(f"Page edits were not taken in yet: {error}", "edits-waiting")
