"""What to tell someone whose project shows no bank: a sparse checkout may only have left it out."""

from memory_bank.bank.workspace import BANK_FOLDER, NO_BANK, Workspace
from memory_bank.base import git

WIDEN = (
    "This sparse checkout leaves out the project's memory bank. "
    f"Widen it: `git sparse-checkout add {BANK_FOLDER}`."
)


def is_left_out(ws: Workspace) -> bool:
    return ws.team is None and git.is_outside_sparse_checkout(ws.project, BANK_FOLDER)


def why_no_bank(ws: Workspace, otherwise: str = NO_BANK) -> str:
    return WIDEN if is_left_out(ws) else otherwise
