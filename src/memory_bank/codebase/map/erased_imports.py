"""The imports that TypeScript drops when it compiles, because only types come of them."""

from tree_sitter import Node

from memory_bank.codebase.parsing.grammars import GRAMMARS
from memory_bank.codebase.parsing.syntax import parse, text_of

NAMES_OF_VALUES = ("identifier", "shorthand_property_identifier")
# These can hold such a name too, as in `typeof cart` and `shop.Cart`, but run nothing.
WITHOUT_USES = ("import_statement", "type_query", "nested_type_identifier")


def erased_imports(text: str, language: str) -> set[tuple[str, int]]:
    """Each as it is written, with its line."""
    root = parse(text, GRAMMARS[language]).root
    if root.has_error:
        return set()
    used = _values_used(root)
    erased = set()
    for statement in root.named_children:
        source = statement.child_by_field_name("source")
        if statement.type != "import_statement" or source is None:
            continue
        names = _imported_names(statement)
        if names and used.isdisjoint(names):
            erased.add((text_of(source)[1:-1], source.start_point.row + 1))
    return erased


def _values_used(root: Node) -> set[str]:
    used = set()
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in NAMES_OF_VALUES:
            used.add(text_of(node))
        elif node.type not in WITHOUT_USES:
            pending += node.named_children
    return used


def _imported_names(statement: Node) -> set[str]:
    names = set()
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.add(text_of(node))
        elif alias := node.child_by_field_name("alias"):
            names.add(text_of(alias))
        else:
            pending += node.named_children
    return names
