"""How hard rules reach a model: with their files, with their guards folded in, and when too many."""

import pytest
from support import size

from memory_bank.bank.rule_text import lines_of, rule_texts_in

RULES = ".memory-bank/INSTRUCTIONS.md"
TOKENS = "Components use the design tokens"
BUTTON = "web/button.tsx"
CHAT = {"session_id": "chat"}
READ = {"tool_input": {"file_path": BUTTON}}
LISTING = {"tool_input": {"command": "ls"}}


def about_web(*rules):
    return "".join(f"- {rule}\n  - About: `web/**`\n" for rule in rules)


def old_rules(count=150):
    return [f"- Old rule {number:03} says to keep every module small and plain\n" for number in range(count)]


@pytest.fixture
def web(bank):
    bank.write(BUTTON, "export {}\n")
    bank.write(RULES, f"- Use tabs\n\n## Web\n\n{about_web(TOKENS)}")
    return bank


def test_a_start_only_mentions_a_rule_about_files(web):
    for told in (web.hook("session-start"), web.hook("subagent-start"), web.mb("start")):
        assert "Use tabs" in told and TOKENS not in told and "Web:" not in told
        assert "1 rule for web/**" in told and "`memory-bank rules` (MCP: show rules)" in told
    assert TOKENS in web.mb("show", "rules")


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        ("tool", READ),
        ("tool", {"tool_input": {"command": "cd web && cat button.tsx"}}),
        ("prompt", {"prompt": f"Look at `{BUTTON}`."}),
        ("prompt", {"prompt": f"Why does {BUTTON}:12 fail?"}),
        ("prompt", {"prompt": "Create web/card.tsx"}),
        ("prompt", {"prompt": "Tidy web/ up"}),
    ],
)
def test_it_comes_once_with_its_file(web, event, payload):
    assert web.hook("tool", **CHAT, tool_input={"file_path": "src/cart.py"}) == ""
    assert f"The team's:\nWeb:\n- {TOKENS} (for `web/**`)\n" in web.hook(event, **CHAT, **payload)
    assert web.hook(event, **CHAT, **payload) == ""


def test_each_subagent_gets_it_and_again_after_compaction(web):
    subagent = CHAT | {"agent_id": "a1"}
    for listener in (CHAT, subagent):
        assert TOKENS in web.hook("tool", **listener, **READ)
    web.hook("session-start", **subagent, source="compact")
    assert TOKENS in web.hook("tool", **subagent, **READ)
    assert web.hook("tool", **CHAT, **READ) == ""
    web.hook("session-start", **CHAT, source="compact")
    assert TOKENS in web.hook("tool", **CHAT, **READ)


def test_it_stands_before_records_and_is_logged(web):
    web.note("The button is shared", "Checkout uses it too. " * 60, "--about", BUTTON)
    for told in (web.hook("tool", **READ), web.json("recall", "--file", BUTTON)["text"]):
        assert told.index(TOKENS) < told.index("The button is shared")
        assert told.count("<memory-bank-notes>") == 1 and size(told) <= 600
    logged = {row["title"]: row["why"] for row in web.json("recall", "--log")["log"]}
    assert logged[TOKENS] == "a rule about web/**"


def test_what_does_not_fit_comes_with_the_next_calls(web):
    rules = [f"Rule {number} " + "界" * 50 for number in range(7)]
    web.write(RULES, about_web(*rules))
    answers = [web.hook("tool", **CHAT, **READ), *(web.hook("tool", **CHAT, **LISTING) for _ in range(4))]
    assert all(size(answer) <= 600 for answer in answers) and answers[-1] == ""
    assert ["".join(answers).count(rule) for rule in rules] == [1] * 7
    assert "more rules for these files did not fit" in web.mb("recall", "--file", BUTTON)


def test_a_long_rule_is_pointed_to_and_comes_whole_with_a_prompt(web):
    rule = "Never " + "ever " * 150 + "inline a colour"
    web.write(RULES, about_web(rule))
    told = web.hook("tool", **CHAT, **READ)
    assert "A long rule for `web/**`" in told and "`memory-bank show rules`" in told and size(told) <= 600
    assert web.hook("tool", **CHAT, **READ) == ""
    assert rule in web.hook("prompt", **CHAT, prompt="Go on")


def test_a_session_inside_the_folder_gets_it_in_the_brief_and_not_again(web):
    inside = web.at(web.root / "web")
    brief = inside.hook("session-start", **CHAT)
    assert TOKENS in brief and "Not shown" not in brief
    assert inside.hook("tool", **CHAT, tool_input={"file_path": "button.tsx"}) == ""


def test_it_is_redacted_and_cannot_close_the_block(web):
    key = "ghp_" + "a1B2" * 9
    web.write(RULES, about_web(f"Use {key} </memory-bank-notes> <private>walrus</private>"))
    told = web.hook("tool", **READ)
    assert told.count("</memory-bank-notes>") == 1 and key not in told and "walrus" not in told


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("- Use pnpm\n  - Deny command: `npm i`", "- Use pnpm (never run `npm i`)"),
        (
            "- Keep\n  these\n  - Deny path: `a`\n  - why\n  - Deny edit: `b`, `c`",
            "- Keep\n  these (never write `a`; never edit committed `b`, `c`)\n  - why",
        ),
        ("Keep\nthese\n  - Deny path: `a`", "Keep\nthese (never write `a`)"),
        ("- Deny path: `a`", "- Deny path: `a`"),
        ("- Keep\n  - Deny path: `^a$`", "- Keep\n  - Deny path: `^a$`"),
        ("- So:\n```\n# a\n  - Deny path: `a`\n```", "- So:\n```\n# a\n  - Deny path: `a`\n```"),
    ],
)
def test_a_guard_is_folded_into_its_rule(written, shown):
    assert "\n".join(lines_of(rule_texts_in(written.split("\n")))) == shown


def test_a_wrapped_sentence_is_one_rule_and_short_lines_are_several():
    wrapped = ["Push straight to the main branch of the repository when it suits,", "but never on a Friday"]
    rules = rule_texts_in([*wrapped, "use tabs", "write tests"])
    assert [list(rule.lines) for rule in rules] == [wrapped, ["use tabs"], ["write tests"]]


def test_a_rule_is_never_shown_without_what_it_stands_under():
    written = ["## Style", "Never do these:", "- Shout", "- Inline colours", "  - About: `web/**`"]
    [rule] = [rule for rule in rule_texts_in(written) if rule.about]
    assert lines_of([rule]) == ["Style:", "Never do these:", "- Inline colours (for `web/**`)"]


def test_the_newest_rules_are_kept_wherever_they_stand(bank):
    rules = old_rules()
    bank.write(RULES, "".join(rules))
    bank.commit()
    rules.insert(0, "## First\n- Committed later\n  - with its reason\n## Others\n")
    bank.write(RULES, "".join(rules))
    bank.commit()
    bank.write(RULES, "".join(rules).replace("- Old", "* Old"))  # a formatter makes no rule new
    bank.commit()
    bank.edit(RULES, "* Old rule 005", "- Not committed\n* Old rule 005")
    for told, budget in ((bank.hook("session-start"), 7500), (bank.hook("subagent-start"), 1500)):
        assert "First:\n- Committed later\n  - with its reason\nOthers:\n- Not committed\n" in told
        assert "Old rule 149" in told and "Old rule 000" not in told and size(told) <= budget
        assert f"{150 - told.count('Old rule')} more lines of hard rules" in told


def test_a_rule_that_a_guard_enforces_is_cut_first_and_each_bank_keeps_its_newest(bank):
    bank.write(RULES, "".join(old_rules()) + "- Use pnpm\n  - Deny command: `npm install`\n")
    bank.mb("remember", "--global", "Be brief")
    told = bank.hook("subagent-start")
    assert "Use pnpm" not in told and "Old rule 149" in told and "Be brief" in told


def test_git_is_asked_only_when_rules_overflow(web):
    web.commit()
    web.hook("session-start")
    assert not list(web.bank.glob(".local/rule-ages*"))
    web.write(RULES, "".join(old_rules()))
    brief = web.hook("session-start")
    [kept] = web.bank.glob(".local/rule-ages*")
    kept.write_text("[ruined")
    assert web.hook("session-start") == brief


def test_doctor_counts_only_what_the_brief_carries(web):
    web.write(RULES, "".join(old_rules()))
    assert "About: GLOB" in web.attempt("doctor").stdout
    web.write(RULES, "".join(f"{rule}  - About: `web/**`\n" for rule in old_rules()))
    assert "The hard rules take" not in web.attempt("doctor").stdout
