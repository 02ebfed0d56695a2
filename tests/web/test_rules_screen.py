"""Hard rules on the page, with the command line as the witness."""

import pytest
from support import write
from web.reading_forms import filled, forms, words

RULES = ".memory-bank/INSTRUCTIONS.md"
SECRET = "ghp_" + "a1B2" * 9


def listed(bank):
    return [
        (rule["text"], rule["scope"], [guard["pattern"] for guard in rule["guards"]])
        for rule in bank.json("rules")["rules"]
    ]


@pytest.fixture
def opened(bank, ask):
    """Writes the rules' file, and gives the first rule's screen."""

    def opened(text):
        bank.write(RULES, text)
        return ask(f"rule?id={bank.json('rules')['rules'][0]['id']}")[1]

    return opened


def saving(body, **typed):
    return filled(forms(body, "save-rule")[0], typed)


def test_a_rule_is_added_with_its_guards_and_tried(bank, ask):
    typed = {
        "text": "Keep 2**31 as *is*",
        "scope": "private",
        "command": "npm install\r\nnpm i",
        "path": "db/**",
    }

    said = words(ask("add-rule", typed, follow=True)[1])

    assert listed(bank) == [("Keep 2**31 as *is*", "private", ["db/**", "npm install", "npm i"])]
    assert "Keep 2**31 as *is*" in said and "matches no file. Correct it" in said
    assert "Denied by: Keep" in ask("rules?try_command=npm+i+x")[1]
    assert "Denied by: Keep" in ask("rules?try_path=db/1.sql")[1]
    assert "No guard denies it" in ask("rules?try_command=pnpm+i")[1]


def test_rewording_keeps_the_id_and_sets_the_guards_or_does_neither(bank, ask, opened):
    body = opened("- Use pnpm\n  - Deny command: `npm install`, `yarn`\n")
    [before] = bank.json("rules")["rules"]

    status, refusal = ask("save-rule", saving(body, text="Use pnpm 9", path="../x"))
    assert status == 400 and "not inside the project" in refusal and "--deny" not in refusal
    assert bank.json("rules")["rules"] == [before]
    ask("save-rule", saving(body, text="Use pnpm 9", command="yarn\nbun"))

    assert listed(bank) == [("Use pnpm 9", "team", ["yarn", "bun"])]
    assert bank.json("rules")["rules"][0]["id"] == before["id"]


def test_a_rule_that_changed_is_a_conflict_that_keeps_both(bank, ask, opened):
    body = opened("- Use pnpm\n")
    bank.write(RULES, "- Use pnpm\n  - Deny command: `yarn`\n")

    status, conflict = ask("save-rule", saving(body, text="Use pnpm 9"))

    assert status == 409 and "yarn" in conflict and "Use pnpm 9" in conflict
    assert ask("remove-rule", forms(body, "remove-rule")[0])[0] == 409
    assert listed(bank) == [("Use pnpm", "team", ["yarn"])]
    bank.write(RULES, "- Use bun\n")
    status, conflict = ask("save-rule", saving(conflict))
    assert status == 409 and "Use pnpm 9" in forms(conflict, "add-rule")[0].values()


@pytest.mark.parametrize("part", ["<private>ask Dana</private>", "<private>ask Dana\n  - or Lee</private>"])
def test_rewording_keeps_a_private_part(bank, ask, opened, part):
    body = opened(f"- Deploy on Mondays {part}\n- Use pnpm\n")
    assert "Dana" not in body

    assert ask("save-rule", saving(body, text="Deploy on Tuesdays"))[0] == 303

    assert part in bank.read(RULES)
    assert listed(bank) == [("Deploy on Tuesdays", "team", []), ("Use pnpm", "team", [])]


def test_a_secret_is_neither_shown_nor_lost(bank, ask, opened):
    body = opened(f"- Never log {SECRET}\n  - Deny command: `echo {SECRET}`\n")
    assert SECRET not in body + ask("rules")[1]

    assert ask("save-rule", saving(body, text="Do not log [REDACTED]"))[0] == 400
    assert ask("save-rule", saving(body, path="src/**"))[0] == 303

    assert bank.read(RULES).count(SECRET) == 2 and "src/**" in bank.read(RULES)


def test_removing_asks_and_names_the_rules_that_go_too(bank, ask, opened):
    body = opened("- Use pnpm\n  - Pin its version\n- Write tests\n")
    assert "go too: Pin its version" in words(body)

    ask("remove-rule", forms(body, "remove-rule")[0])

    assert listed(bank) == [("Write tests", "team", [])]


def test_a_mounted_rule_is_read_only(bank, ask):
    other = bank.clone("platform")
    other.write(RULES, "- Log as JSON\n  - Deny file: `x`\n")
    write(bank.user_config, f"[mounts]\nplatform = '{other.root}'\n")
    [rule] = bank.json("rules")["rules"]

    body = ask("rules")[1]

    assert "read-only: platform" in body and "does not parse" in body and "rule?id=" not in body
    assert ask("remove-rule", {"id": rule["id"]})[0] == 400
    assert "Log as JSON" in other.read(RULES)
