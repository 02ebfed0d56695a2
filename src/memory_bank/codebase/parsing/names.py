"""What a node of a syntax tree defines, named as people write it."""

import re
from collections.abc import Callable

from tree_sitter import Node

from memory_bank.codebase.parsing.grammars import CPP, GO, KOTLIN, PHP, RUBY, RUST, SWIFT, C, Grammar
from memory_bank.codebase.parsing.syntax import COMMENTS, text_of

DOTTED = r"[\w$#]+(?:\.[\w$#]+)*"


def names_of(node: Node, grammar: Grammar) -> list[str]:
    """No name if it is anonymous, and several for the likes of `int x, y;`."""
    read = _script if grammar.is_script else BY_PACKAGE.get(grammar.package, _field)
    return [re.sub(r"::|\\", ".", name) for name in read(node) if name]


def _field(node: Node, field: str = "name") -> list[str]:
    return [text_of(child) for child in node.children_by_field_name(field) if child.type != ","]


def _first(node: Node, *kinds: str) -> list[str]:
    """The text of the first node of such a type within this one."""
    pending = [node]
    while pending:
        inner = pending.pop()
        if inner.type in kinds:
            return [text_of(inner)]
        pending += [child for child in reversed(inner.named_children) if child.type != "modifiers"]
    return []


def _script(node: Node) -> list[str]:
    if node.type == "assignment_expression":  # as in `Cart.prototype.total = …` and `exports.total = …`
        target = re.sub(r"^this\.|\.prototype\b", "", _field(node, "left")[0])
        return [target] if "." in target and re.fullmatch(DOTTED, target) else []
    written = _field(node) or _field(node, "key") or _field(node, "property")
    return [name.strip("'\"") for name in written if not name.startswith(("{", "["))]


def _go(node: Node) -> list[str]:
    if receiver := node.child_by_field_name("receiver"):
        return [".".join(_first(receiver, "type_identifier") + _field(node))]
    return _field(node)


def _rust(node: Node) -> list[str]:
    if node.type == "impl_item" and (implemented := node.child_by_field_name("type")):
        return _first(implemented, "type_identifier", "primitive_type") or ["impl"]
    return _field(node)


def _c(node: Node) -> list[str]:
    if node.type.endswith("_specifier") and not node.child_by_field_name("body"):
        return []  # `struct cart` in a declaration only mentions it
    written = _field(node) or [_declared(child) for child in node.children_by_field_name("declarator")]
    return [_without_template_arguments(name) for name in written]


def _declared(declarator: Node) -> str:
    """`total` in `*total(int)` and in `(*total)[3] = …`."""
    while declarator.type.endswith("_declarator"):
        parts = [child for child in declarator.named_children if child.type not in COMMENTS]
        if not parts:
            return ""
        declarator = declarator.child_by_field_name("declarator") or parts[0]
    return re.sub(r"(?<=\w\b)(?<!operator)\(.*", "", " ".join(text_of(declarator).split()))


def _without_template_arguments(name: str) -> str:
    path, *operator = re.split(r"(\boperator\b.*)", name, maxsplit=1)
    count = 1
    while count:
        path, count = re.subn(r"<[^<>]*>|\s", "", path)
    return path + "".join(operator)


def _kotlin(node: Node) -> list[str]:
    names = _field(node)
    if node.type == "property_declaration":
        names = [
            name
            for child in node.named_children
            if child.type == "variable_declaration"
            for name in _first(child, "identifier")
        ]
    elif not names:
        return _first(node, "identifier")
    for child in node.children:  # an extension is named after what it extends
        if child.type == "." and (receiver := child.prev_named_sibling):
            return [".".join(_first(receiver, "identifier") + names)]
    return names


def _ruby(node: Node) -> list[str]:
    if node.type == "assignment":
        return [name for name in _field(node, "left") if re.fullmatch(r"[A-Z][\w:]*", name)]
    return _field(node)


def _php(node: Node) -> list[str]:
    return _field(node) or _first(node, "name")


def _swift(node: Node) -> list[str]:
    if node.type in ("init_declaration", "deinit_declaration", "subscript_declaration"):
        return [node.type.removesuffix("_declaration")]
    if node.type == "enum_entry":
        return _field(node)
    if node.type.endswith("property_declaration"):
        patterns = node.children_by_field_name("name")
        return [name for pattern in patterns for name in _first(pattern, "simple_identifier")]
    return _field(node)[:1]  # the grammar calls a return type a name too


BY_PACKAGE: dict[str, Callable[[Node], list[str]]] = {
    GO.package: _go,
    RUST.package: _rust,
    C.package: _c,
    CPP.package: _c,
    KOTLIN.package: _kotlin,
    RUBY.package: _ruby,
    PHP.package: _php,
    SWIFT.package: _swift,
}
