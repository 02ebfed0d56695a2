"""The definitions in Python that parses."""

import ast
import warnings
from collections.abc import Iterator

from memory_bank.codebase.parsing.definition import Definition


def parse_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def definitions(parent: ast.AST, prefix: str = "") -> Iterator[Definition]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield _definition(prefix + node.name, node)
        elif isinstance(node, ast.ClassDef):
            yield _definition(prefix + node.name, node)
            yield from definitions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                if isinstance(target, ast.Name):
                    yield _definition(prefix + target.id, node)
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from definitions(node, prefix)


def _definition(name: str, node: ast.stmt) -> Definition:
    first = min([node, *getattr(node, "decorator_list", [])], key=lambda part: part.lineno)
    return Definition(name, first.lineno, node.end_lineno or node.lineno, flattened(node))


def flattened(root: ast.AST) -> list[str]:
    """Unlike ast.dump, the same in every version of Python, and without docstrings."""
    words: list[str] = []
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Constant):
            if node.value != "":  # some versions pad f-strings with empty strings
                words.append(ascii(node.value))
        elif isinstance(node, ast.AST):
            words.append(type(node).__name__)
            pending.append(")")
            for field, value in ast.iter_fields(node):
                if value:
                    pending += [value, field]
        elif isinstance(node, list):
            pending += node
        else:
            words.append(str(node))
    return words
