import asyncio
import json
import sys
from dataclasses import replace

import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters, types
from support import snapshot, write


def session(project, *calls, mode="auto", roots=None):
    """The tools, and each call's (text, whether it failed)."""

    async def offer_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in roots])

    async def talk():
        server = StdioServerParameters(
            command=str(project.program), args=["mcp"], cwd=project.root, env=project.environment()
        )
        async with Client(server, mode=mode, list_roots_callback=roots and offer_roots) as client:
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
            return (await client.list_tools()).tools, [
                (each.content[0].text, each.is_error) for each in results
            ]

    return asyncio.run(talk())


def test_the_tools_are_the_verbs(bank):
    [task] = bank.plan("x", "one")["ids"]
    record = bank.note("Walrus everywhere", "--global")
    tools, results = session(
        bank,
        ("note", {"title": "Walrus here", "type": "decision", "tags": ["a", "b"], "code": "src/cart.py"}),
        ("task", {"action": "done", "id": task}),
        ("task", {"action": "add", "text": "two"}),
        ("done", {"summary": "Did one", "next": "Do two"}),
        ("search", {"query": "walrus"}),
        ("show", {"id": record}),
        ("tasks", {}),
        ("start", {}),
    )
    same = [bank.mb(*each).strip() for each in (["search", "walrus"], ["show", record], ["tasks"], ["start"])]
    assert results[4:] == [(text, False) for text in same]
    assert (
        "global" in same[0]
        and "Next step: Do two" in same[3]
        and bank.states() == {"one": "done", "two": "open"}
    )
    assert {each.name for each in tools if each.annotations.read_only_hint} == {
        "start",
        "search",
        "show",
        "tasks",
    }
    assert len(json.dumps([each.model_dump(by_alias=True, exclude_none=True) for each in tools])) < 3000


def test_tasks_are_ordered_and_taken(bank):
    [first] = bank.plan("x", "one")["ids"]
    _, results = session(
        bank,
        ("task", {"action": "add", "text": "two", "plan": "active", "after": [first], "priority": 0}),
        ("task", {"action": "edit", "id": first, "text": "uno"}),
        ("tasks", {"ready": True}),
        ("task", {"action": "next"}),
    )
    assert not any(failed for _, failed in results), results
    assert "uno" in results[2][0] and "two" not in results[2][0]
    tasks = {task["text"]: task for task in bank.json("tasks")["tasks"]}
    assert tasks["uno"]["claimed_by"] and (tasks["two"]["after"], tasks["two"]["priority"]) == ([first], 0)


def test_done_closes_the_thread_that_it_continues(bank):
    earlier = bank.json("done", "Began", "--next", "Go on")["id"]
    session(bank, ("done", {"summary": "Went on", "continues": earlier}))
    assert [thread["topic"] for thread in bank.json("start")["threads"]] == ["Went on"]


def test_bad_calls_name_the_cause(bank):
    calls = [
        ("show", {"id": "zz9"}),
        ("search", {}),
        ("search", {"query": 5}),
        ("note", {"title": "x", "type": "fact"}),
        ("test", {}),
    ]
    causes = ["zz9", "query is missing", "query must be", "decision", "no tool"]
    assert [
        failed and cause in text
        for (text, failed), cause in zip(session(bank, *calls)[1], causes, strict=True)
    ] == [True] * 5


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_project_comes_from_roots_or_an_argument(bank, mode):
    elsewhere = replace(bank, root=bank.home)
    assert (
        "A tiny web shop"
        in session(elsewhere, ("start", {}), mode=mode, roots=[bank.home, bank.root])[1][0][0]
    )
    [(lost, _), (found, _)] = session(
        elsewhere, ("start", {}), ("start", {"project": str(bank.root)}), mode=mode
    )[1]
    assert "memory-bank init" in lost and "A tiny web shop" in found


@pytest.mark.parametrize("arguments", [["mcp"], ["install", "--clients", "codex", "--mcp"]])
def test_without_the_extra(bank, arguments):
    without = "import sys; sys.modules['mcp'] = None; from memory_bank.__main__ import main; sys.exit(main())"
    assert "scripts/setup --mcp" in bank.run(sys.executable, "-c", without, *arguments, code=1).stderr


@pytest.mark.parametrize("scope", ["user", "project"])
def test_registering_it_is_exact(project, scope):
    top = project.home if scope == "user" else project.root
    write(top / ".codex/config.toml", "# mine\n[features]\nx = true")
    write(project.home / ".codebuddy.json", '{"mcpServers": {"mine": {}}}')
    before = snapshot(project.home, project.root)
    flags = ("--clients", "all", "--scope", scope)
    project.mb("install", *flags, "--mcp")
    assert project.json("install", *flags)["changes"] == []
    assert not (project.home / ".codebuddy/mcp.json").exists()
    project.mb("uninstall", *flags)
    assert snapshot(project.home, project.root) == before


def test_a_broken_or_reformatted_toml_config(project):
    config = write(project.home / ".codex/config.toml", "a = 1\n[features\n")
    assert "line 2" in project.mb("install", "--clients", "codex,pi", "--mcp", code=1)
    assert config.read_text() == "a = 1\n[features\n" and (project.home / ".pi/agent/mcp.json").exists()
    write(config, "a = 1\n")
    project.mb("install", "--clients", "codex")
    write(config, config.read_text().replace("[mcp_servers.memory-bank]", '[mcp_servers."memory-bank"]'))
    assert project.json("install", "--clients", "codex")["changes"] == []
    project.mb("uninstall")
    assert config.read_text().strip() == "a = 1"


def test_every_parameter_has_a_type(bank):
    tools, _ = session(bank)
    schemas = [schema for tool in tools for schema in tool.input_schema["properties"].values()]
    assert {schema["type"] for schema in schemas if "enum" in schema} == {"string"}
    assert all("type" in schema for schema in schemas)


def test_a_search_does_not_wait_behind_writers(bank):
    bank.note("Walrus pool size")
    more_than_any_pool = 33

    async def talk():
        server = StdioServerParameters(
            command=str(bank.program), args=["mcp"], cwd=bank.root, env=bank.environment()
        )
        async with Client(server) as client:
            with FileLock(bank.bank / ".local/lock"):
                writers = [
                    asyncio.create_task(client.call_tool("note", {"title": f"Fact {number}"}))
                    for number in range(more_than_any_pool)
                ]
                await client.list_tools()  # lets the writers' requests go first
                found = await client.call_tool("search", {"query": "walrus"})
                assert "Walrus" in found.content[0].text
                assert not any(writer.done() for writer in writers)
            assert not any(result.is_error for result in await asyncio.gather(*writers))

    asyncio.run(talk())
