"""Maven's pom.xml, and Gradle's build files and version catalog."""

import re
from typing import Any

from memory_bank.base import documents
from memory_bank.base.documents import dig, project_text
from memory_bank.codebase.manifests.model import Commands, Manifest, exists, first_match, table_at, xml_value

JAVA_VERSION_TAGS = ("maven.compiler.release", "java.version", "maven.compiler.source", "release", "source")
GRADLE_JAVA_VERSION = (
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\W+(?:JavaVersion.VERSION_)?)([\d._]+)"
)
GRADLE_PLUGIN = r"\bid\W+([\w.-]+)\W+version\W+([\w.-]+)"
GRADLE_DEPENDENCY = r"""(?m)^\s*(\w+)[ (]+(?:platform\()?["'][\w.-]+:([\w.-]+):?([^"']*)"""


def read_pom(project: str, manifest: Manifest) -> None:
    text = re.sub(r"(?s)<!--.*?-->", "", project_text(project, manifest.path))
    with_top_pom = text + project_text(project, "pom.xml")

    def with_properties(value: str) -> str:
        return re.sub(r"\$\{([^}]+)\}", lambda use: xml_value(use[1], with_top_pom) or use[0], value)

    own = re.sub(r"(?s)<(parent|build|profiles|reporting)>.*?</\1>", "", text)
    manifest.name = xml_value("artifactId", own)
    java_versions = (xml_value(tag, with_top_pom) for tag in JAVA_VERSION_TAGS)
    java_version = next(filter(None, java_versions), "")
    manifest.runtime = f"Java {with_properties(java_version)} (Maven)"

    parents = re.findall(r"(?s)<parent>.*?</parent>", text)
    dependencies = re.findall(r"(?s)<dependency>.*?</dependency>", own)
    for element in parents + dependencies:
        versions = manifest.tools if xml_value("scope", element) == "test" else manifest.libraries
        versions[xml_value("artifactId", element)] = with_properties(xml_value("version", element))
    manifest.members = re.findall(r"<module>([^<]+)", text)


def maven_commands(project: str, manifest: Manifest) -> Commands:
    runner = "./mvnw" if exists(project, "mvnw") else "mvn"
    return {"build": f"{runner} package", "test": f"{runner} test"}


def read_gradle_build(project: str, manifest: Manifest) -> None:
    text = project_text(project, manifest.path)
    java_version = first_match(GRADLE_JAVA_VERSION, text).replace("_", ".")
    manifest.runtime = f"JVM {java_version} (Gradle)"
    manifest.libraries = dict(re.findall(GRADLE_PLUGIN, text))
    for scope, name, version in re.findall(GRADLE_DEPENDENCY, text):
        versions = manifest.tools if scope.startswith("test") else manifest.libraries
        versions[name] = version
    for name in ("settings.gradle", "settings.gradle.kts"):
        for include in re.findall(r"(?m)^include\b.*", project_text(project, manifest.beside(name))):
            manifest.members += re.findall(r"""["']:?([\w:-]+)["']""", include)


def gradle_commands(project: str, manifest: Manifest) -> Commands:
    runner = "./gradlew" if exists(project, "gradlew") else "gradle"
    return {"build": f"{runner} build", "test": f"{runner} test"}


def read_version_catalog(project: str, manifest: Manifest) -> None:
    catalog = documents.manifest(project, manifest.path)
    manifest.runtime = "Gradle version catalog"
    for name, library in table_at(catalog, "libraries").items():
        manifest.libraries[name] = _catalog_version(catalog, library)


def _catalog_version(catalog: dict[str, Any], library: Any) -> str:
    if isinstance(library, str):  # group:name:version
        return library.rpartition(":")[2]
    reference = dig(library, "version", "ref") or ""
    version = dig(catalog, "versions", reference) or library.get("version")
    return version if isinstance(version, str) else ""
