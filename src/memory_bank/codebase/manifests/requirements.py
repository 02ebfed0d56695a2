"""Python's requirements. `packaging` reads each one; pip's file format around them is read here."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import Versions, first_match

COMMENT = r"(?:^|\s)#.*"
INCLUDE = r"^(?:-r|--requirement)[\s=]*(\S.*)"
OPTIONS = r"\s--?[a-zA-Z].*"  # after a requirement, such as --hash
EGG_NAME = r"[#&]egg=([^&\s]+)"
ARCHIVES = (".whl", ".zip", ".tar.gz", ".tar.bz2", ".tgz")


def is_requirements_file(name: str) -> bool:
    return name.startswith("requirements") and name.endswith(".txt")


def normal_name(name: str) -> str:
    from packaging.utils import canonicalize_name

    return canonicalize_name(name)


def read_requirements(lines: Iterable[object]) -> Versions:
    """What is no requirement, such as a path or a group's `include-group` table, is left out."""
    from packaging.requirements import InvalidRequirement, Requirement

    versions = {}
    for line in lines:
        if not isinstance(line, str):
            continue
        # A library is listed wherever it applies, so a marker that `packaging` refuses must not hide it.
        without_marker = line.partition(";")[0].strip()
        try:
            requirement = Requirement(without_marker)
        except InvalidRequirement:
            continue
        versions[requirement.name] = _shown_version([str(clause) for clause in requirement.specifier], line)
    return versions


def _shown_version(clauses: list[str], line: str) -> str:
    """In the author's order, which `packaging` does not keep, and a pinned version without its `==`."""
    unspaced = "".join(line.split())
    version = ",".join(sorted(clauses, key=lambda clause: (unspaced.find(clause), clause)))
    return version.lstrip("=")


def read_requirements_file(project: str, path: str) -> Versions:
    """With the files that it includes, but for those that are manifests in their own right."""
    requirements = []
    paths = [path]
    for current in paths:  # which grows as includes are found
        for line in _logical_lines(project_text(project, current)):
            if included := first_match(INCLUDE, line):
                included = posixpath.normpath(posixpath.join(posixpath.dirname(current), included))
                if included not in paths and not is_requirements_file(posixpath.basename(included)):
                    paths.append(included)
            else:
                requirements.append(first_match(EGG_NAME, line) or re.sub(OPTIONS, "", line))
    versions = read_requirements(requirements)
    return {name: version for name, version in versions.items() if not name.endswith(ARCHIVES)}


def _logical_lines(text: str) -> Iterator[str]:
    uncommented = "\n".join(re.sub(COMMENT, "", line) for line in text.splitlines())
    for line in f"{uncommented}\n".replace("\\\n", "").split("\n"):
        if "\0" not in line:
            yield line.strip()


def with_one_spelling(libraries: Versions, tools: Versions) -> tuple[Versions, Versions]:
    """`Flask_Login` and `flask-login` are one library, shown as it was first written."""
    spellings: dict[str, str] = {}

    def respelled(versions: Versions) -> Versions:
        return {spellings.setdefault(normal_name(name), name): version for name, version in versions.items()}

    return respelled(libraries), respelled(tools)
