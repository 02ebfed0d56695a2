from memory_bank.bank.workspace import locate
from memory_bank.search.related.doc_files import MOST_BYTES, read_doc, tracked_docs

DOCS = """README CONTRIBUTING.md HACKING INSTALL.txt docs/guide.rst docs/site.mdx docs/manual.adoc
    docs/old.txt .github/pull_request_template.md tests/README.md
    docs/requirements.md docs/adr/README.md docs/贡献.md"""
OTHERS = """LICENSE.md requirements.txt docs/requirements.txt docs/CMakeLists.txt vendor/lib/README.md
    tests/fixtures/README.md tests/cases/table.md .claude/rules/memory-bank.md .github/skills/mb/SKILL.md
    .github/ISSUE_TEMPLATE/bug.md docs/adr/0001-use-sqlite.md install.sh api/made.md"""


def workspace(project):
    return locate(str(project.root), project.environment())


def test_only_the_projects_own_tracked_docs_are_listed(bank):
    for path in [*DOCS.split(), *OTHERS.split()]:
        bank.write(path, "# Title\n\nWords.\n")
    bank.write(".gitattributes", "api/* linguist-generated\n")
    bank.write("huge.md", "x" * (MOST_BYTES + 1))
    bank.commit()
    bank.write("untracked.md", "Words.\n")
    assert set(tracked_docs(workspace(bank))) - {"README.md", "AGENTS.md", "CLAUDE.md"} == set(DOCS.split())


def test_a_link_out_of_the_project_is_never_read(bank):
    outside = bank.root.parent / "outside"
    bank.write("docs/guide.md", "Ours.\n")
    bank.commit()
    (bank.root / "docs").rename(outside)
    (bank.root / "docs").symlink_to(outside)
    assert "docs/guide.md" not in tracked_docs(workspace(bank))
    assert read_doc(workspace(bank), "docs/guide.md") == ""
    assert read_doc(workspace(bank), "gone.md") == ""
