"""Grouping files into the few packages that a reader can take in.

A package is named `folder/` for all below a folder, `folder/*` for the files directly in it, or by one file.
"""

MOST_PACKAGES = 12
FEW_PACKAGES = 7  # with fewer, a folder that holds most of the code is shown file by file
FOLDER_IS_PACKAGE = (".go", ".java", ".kt")


def group_into_packages(lines: dict[str, int], focus: str) -> dict[str, str]:
    """Each file's package. Open the largest folder again and again, for as long as that stays readable."""
    groups = {focus: list(lines)}
    closed: set[str] = set()
    while folders := [name for name in groups if name not in closed and _is_folder(name)]:
        sizes = {name: sum(lines[path] for path in paths) for name, paths in groups.items()}
        largest = max(folders, key=lambda name: sizes[name])
        dominates = sizes[largest] > 0.5 * sum(sizes.values())
        parts = _opened(largest, groups[largest], dominates, package_count=len(groups))
        if parts is None:
            closed.add(largest)
        else:
            del groups[largest]
            groups |= parts
    return {path: _shown(name) for name, paths in groups.items() for path in paths}


def _is_folder(name: str) -> bool:
    return name == "" or name.endswith("/")


def _shown(name: str) -> str:
    return "./*" if name in ("", "*") else name


def _opened(
    folder: str, paths: list[str], dominates: bool, package_count: int
) -> dict[str, list[str]] | None:
    """The packages that take the folder's place, or None if it is better left whole."""
    parts: dict[str, list[str]] = {}
    for path in paths:
        parts.setdefault(part_below(folder, path), []).append(path)
    has_only_files = list(parts) == [f"{folder}*"]
    if has_only_files:
        if dominates and package_count < FEW_PACKAGES and not paths[0].endswith(FOLDER_IS_PACKAGE):
            return {path: [path] for path in paths}
        return None
    fits = package_count - 1 + len(parts) <= MOST_PACKAGES
    return parts if dominates or len(parts) == 1 or fits else None


def part_below(folder: str, path: str) -> str:
    """The package that holds the path, one level below the folder."""
    first, slash, _ = path.removeprefix(folder).partition("/")
    return f"{folder}{first}/" if slash else f"{folder}*"
