"""Gemfile and .gemspec"""

import re

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import Commands, Manifest, exists, first_match

RUBY_VERSION = r"""(?m)(?:^ruby|required_ruby_version\s*=)\s*["']([^"']+)"""
GEM = r"""\s*(?:gem|\w+\.add_\w*dependency)[ (]+["'](?P<name>[\w-]+)["'](?:,\s*["'](?P<version>[^"']+))?"""
LOCKED_GEM = r"(?m)^    ([\w-]+) \((\d[^)]*)\)"


def read_gems(project: str, manifest: Manifest) -> None:
    text = project_text(project, manifest.path)
    manifest.runtime = f"Ruby {first_match(RUBY_VERSION, text)}"
    locked = dict(re.findall(LOCKED_GEM, project_text(project, manifest.beside("Gemfile.lock"))))
    in_development_group = False
    for line in text.splitlines():
        if re.match(r"group .*:(development|test)", line):
            in_development_group = True
        elif line == "end":
            in_development_group = False
        elif gem := re.match(GEM, line):
            is_tool = in_development_group or "development" in line
            versions = manifest.tools if is_tool else manifest.libraries
            versions[gem["name"]] = locked.get(gem["name"]) or gem["version"] or ""


def commands(project: str, manifest: Manifest) -> Commands:
    gems = " ".join([*manifest.libraries, *manifest.tools])
    is_main_gemfile = manifest.path == "Gemfile"
    found = {}
    if "rspec" in gems or (is_main_gemfile and exists(project, "spec")):
        found["test"] = "bundle exec rspec"
    elif is_main_gemfile:
        found["test"] = "bundle exec rake test"
    if "rubocop" in gems:
        found["lint"] = "bundle exec rubocop"
    return found
