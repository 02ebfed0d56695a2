""".csproj and .fsproj"""

import posixpath
import re

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import Manifest, Versions, first_match, xml_value

COMMANDS = {"build": "dotnet build", "test": "dotnet test"}


def read_project_file(project: str, manifest: Manifest) -> None:
    text = project_text(project, manifest.path)
    manifest.name = posixpath.splitext(manifest.file_name)[0]
    framework = xml_value("TargetFramework", text) or xml_value("TargetFrameworks", text)
    manifest.runtime = f".NET {framework}"
    if "Sdk.Web" in text:
        manifest.libraries["ASP.NET Core"] = ""
    central = _packages(project_text(project, "Directory.Packages.props"))
    for name, version in _packages(text).items():
        manifest.libraries[name] = version or central.get(name, "")


def _packages(text: str) -> Versions:
    versions = {}
    for element in re.findall(r"<Package(?:Reference|Version)\b[^>]*>(?:\s*<Version>[^<]*)?", text):
        name = first_match(r'Include="([^"]+)', element)
        versions[name] = first_match(r'Version(?:="|>)([^"<]+)', element)
    return versions
