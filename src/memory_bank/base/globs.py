"""Matching paths against one gitignore-style pattern. Hooks use this, so it needs no library."""


def is_glob(pattern: str) -> bool:
    return any(wildcard in pattern for wildcard in "*?[")


def is_anchored(pattern: str) -> bool:
    """Whether it counts from the top. One with no slash before its end matches at any depth."""
    return "/" in pattern.rstrip("/")


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern names the path or a folder above it.

    The path is from the top, with forward slashes, and ends with one if it is a folder's. Unlike in git,
    a name also matches itself, so that `app/[id]/**` means what it seems to, and nothing is escaped or
    negated.
    """
    if _longest_literal(pattern) not in path:  # rules most paths out, before any pattern is compiled
        return False
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    if not parts:
        return False
    if parts[-1] == "**":  # what is inside, and not the folder itself
        parts.append("*")
    if not is_anchored(pattern):
        parts.insert(0, "**")
    names = path.rstrip("/").split("/")
    depths = {0}  # how many of the names the parts so far can stand for
    for part in parts:
        if part == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {depth + 1 for depth in depths if depth < len(names) and _fits(part, names[depth])}
        if not depths:
            return False
    if pattern.endswith("/") and not path.endswith("/"):
        return min(depths) < len(names)
    return True


def _longest_literal(pattern: str) -> str:
    """Text that every matching path holds."""
    before_any_set = pattern.partition("[")[0]
    pieces = before_any_set.replace("?", "/").replace("*", "/").split("/")
    longest = max(pieces, key=len)
    return "" if longest == "." else longest


def _fits(part: str, name: str) -> bool:
    if part == name or not is_glob(part):
        return part == name
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part.replace("[^", "[!"))
