import pytest

GUIDE = """# Contributing

Thank you!

## Checks

We care about quality, and reviews take a while. To run
the tests, use:

    make check-all

## Commit messages

Start with the package's name.
"""


@pytest.fixture
def documented(bank):
    bank.write("CONTRIBUTING.md", GUIDE)
    releases = (f"## 1.{number}\n\n- Run the tests faster. Run tests on CI.\n" for number in range(200))
    bank.write("CHANGELOG.md", "# History\n\n" + "\n".join(releases))
    bank.write("docs/storage.md", "# Storage\n\n## Path style\n\nBuckets are named in the path.\n")
    bank.commit("Run the tests on Windows as well")
    return bank


def related(project, query):
    return project.json("search", query)["related"]


def paths(project, query):
    return [found["ref"].partition(":")[0] for found in related(project, query)]


def test_the_guide_answers_a_contributor_with_its_command(documented):
    found = related(documented, "how do I run the tests")
    assert found[0]["ref"] == "CONTRIBUTING.md:5"
    assert found[0]["snippet"] == "To run the tests, use: `make check-all`"
    assert {one["kind"] for one in found} == {"doc"}
    assert paths(documented, "run the tests").count("CHANGELOG.md") <= 1


def test_a_file_is_found_by_its_name_and_a_guide_lists_its_sections(documented):
    assert [found["ref"] for found in related(documented, "changelog")] == ["CHANGELOG.md:3"]
    assert related(documented, "how to contribute")[0]["snippet"] == "Sections: Checks; Commit messages"


@pytest.mark.parametrize("query", ["code style", "kubernetes ingress path", "the", '" OR *', "不存在"])
def test_no_answer_gives_nothing(documented, query):
    assert related(documented, query) == []


def test_translations_and_copies_take_one_place(bank):
    for path in ("docs/proxy.md", "docs/de/proxy.md", "docs/proxy.fr.md", "site/network/mirror/proxy.md"):
        bank.write(path, "# Proxy\n\nSet HTTPS_PROXY before you start the daemon.\n")
    bank.write("docs/zh/proxy.md", "# 代理\n\n启动之前，请设置 HTTPS_PROXY 环境变量。\n")
    bank.commit()
    assert paths(bank, "HTTPS_PROXY") == ["docs/proxy.md"]
    assert paths(bank, "怎么设置代理") == ["docs/zh/proxy.md"]


def test_a_commit_keeps_a_place_beside_the_docs(bank):
    for name, text in {"a": "Off by default.", "b": "Counted in bytes.", "c": "Shared by all."}.items():
        bank.write(f"docs/{name}.md", f"# Bandwidth limit\n\n{text}\n")
    bank.commit("Revert the bandwidth limit for uploads")
    assert [found["kind"] for found in related(bank, "bandwidth limit")] == ["doc", "doc", "commit"]


@pytest.mark.parametrize("query", ["pull request requirements", "PR checklist", "merge request"])
def test_the_template_and_the_guide_say_what_a_pull_request_needs(bank, query):
    bank.write("CONTRIBUTING.md", "# Contributing\n\n## Sending a fix\n\nOpen a PR against `next`.\n")
    checklist = "Replace this text.\n\n- [ ] Signed off.\n- [ ] This pull request is ready.\n"
    bank.write(".github/PULL_REQUEST_TEMPLATE.md", checklist)
    bank.commit()
    assert {found["snippet"] for found in related(bank, query)} == {
        "Signed off. This pull request is ready.",
        "Open a PR against `next`.",
    }


@pytest.mark.parametrize("query", ["run a single test", "run one test", "run an individual test"])
def test_one_test_is_found_in_any_wording(documented, query):
    documented.write("docs/usage.md", "# Usage\n\nTo run a specific test:\n\n    make check T=name\n")
    documented.commit()
    assert "docs/usage.md" in paths(documented, query)


def test_a_stray_word_in_the_status_does_not_top_the_docs(documented):
    documented.write(".memory-bank/STATUS.md", "# Shop\n\nSimple testing for everyone.\n")
    assert documented.json("search", "how to run the tests")["hits"] == []
    assert documented.json("search", "testing")["hits"]
