"""What well-known programs are run for."""

import re

from memory_bank.base.light_typing import Literal
from memory_bank.history.shell_line import after_options, words_of, writes_a_file

Purpose = Literal["test", "check", "look", "other"]

# Patterns over a command's words, from the program's name on.
TESTS = (
    r"py\.?test|unittest|nose2|tox|nox|jest|vitest|mocha|ava|jasmine|karma|rspec|phpunit|pest|ctest|bats"
    r"|gotestsum|ginkgo|cypress run|(?:node|tsx)(?: \S+)*? --test|cargo nextest"
    r"|(?:go|cargo|dotnet|swift|mix|flutter|dart|playwright|ng|bazel|rails|zig|forge|stack|cabal) test"
    r"|(?:python[\d.]* \S*manage\.py|manage\.py|php artisan) test"
)
CHECKS = (
    r"tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|stylelint|markdownlint\S*|biome (?:check|lint|ci)|mypy"
    r"|pyright|flake8|pylint|ruff(?! format)|ty check|rubocop|phpstan|psalm|shellcheck|actionlint|staticcheck"
    r"|golangci-lint|pre-commit run|gcc|g\+\+|clang|javac|rustc|ninja|webpack|xcodebuild|cmake --build"
    r"|(?:go|cargo|dotnet|swift|next|vite|ng|nest|astro|bazel|zig|docker) (?:build|vet|check|clippy|lint)"
    r"|(?:prettier|black|ruff|isort|cargo fmt)(?: \S+)*? --check|gofmt -[ld]|mix compile|terraform validate"
)
LOOKS = (
    r"[ef]?grep|rg|ag|ls|tree|cat|bat|nl|less|more|head|tail|fd|diff|cmp|comm|test|\[\[?|which|type|whereis"
    r"|command -[vV]|wc|sort|uniq|cut|tr|column|awk|jq|yq|stat|file|du|df|ps|pgrep|lsof|printenv|env|date"
    r"|whoami|uname|realpath|readlink|basename|dirname|xxd|od|strings|go (?:doc|list|env|version)"
    r"|sed(?!.* (?:-[a-zA-Z]*i|--in-place))|find(?!.* -(?:delete|exec (?!grep|cat|ls|wc|head)))"
    r"|git (?:diff\S*|status|log|grep|show\S*|blame|ls-\w+|rev-\w+|merge-base|cat-file|check-ignore|describe"
    r"|shortlog|reflog|for-each-ref|(?:stash|worktree) (?:list|show)|remote (?:-v|get-url|show)"
    r"|(?:branch|tag|remote)(?=$| (?:-[arvl]+|--(?:show-current|list|contains|merged|all))\b)"
    r"|config(?: --\S+)*(?: \S+)?$)"
    r"|gh \w+ (?:view|list|diff|status|checks)|gh search|(?:docker|kubectl) (?:ps|logs|images|get|describe)"
    r"|docker[ -]compose (?:ps|logs)|journalctl|dmesg|zcat|zgrep|tac|Get-Content|Select-String"
    r"|(?:npm|pnpm|pip3?) (?:ls|list|view|show|why)|\S+(?: \w+)* --(?:help|version)$"
)
# These set the scene or narrate, and are never what a line is for.
ASIDES = (
    r"cd|pushd|popd|pwd|export|set|unset|source|\.|echo|printf|true|:|sleep|wait|exit|tee|read|for|done|fi"
)
TASK_RUNNERS = (
    r"npm|pnpm|yarn|bun|deno|turbo|nx|lerna|mise|make|just|task|rake|composer|poe|mvnw?|gradlew?|sbt"
)
NO_TASK = ("add", "install", "i", "remove", "uninstall", "update", "create", "init", "ci")
INTERPRETERS = r"sh|bash|zsh|node|tsx|python[\d.]*"
TEST_TASK = r"(?i)(?<![a-z])(?:tests?|specs?|e2e|coverage)(?![a-z])"
CHECK_TASK = r"(?i)(?<![a-z])(?:lint|(?:type)?checks?|types|build|compile|verify|validate|vet|ci|assemble)"


def _starts_with(pattern: str, words: list[str]) -> bool:
    return bool(re.match(f"(?s)(?:{pattern})(?: |$)", " ".join(words)))


def is_aside(command: str) -> bool:
    words = words_of(command)
    return not words or _starts_with(ASIDES, words)


def purpose_of(command: str) -> Purpose:
    """Of one command, with no pipe or joint in it."""
    words = words_of(command)
    if not words:
        return "look"
    if words[0] == "git":
        words = ["git", *after_options(words[1:])]
    if _starts_with(ASIDES, words) or _starts_with(LOOKS, words):
        return "other" if writes_a_file(command) else "look"
    return _work_of(words)


def _work_of(words: list[str]) -> Purpose:
    if _starts_with(TESTS, words):
        return "test"
    if _starts_with(CHECKS, words):
        return "check"
    if re.fullmatch(TASK_RUNNERS, words[0]) or words[:2] == ["node", "--run"]:
        return _task_of(words[0], words[1:])
    script = words[1] if re.fullmatch(INTERPRETERS, words[0]) and len(words) > 1 else words[0]
    name = script.rpartition("/")[2]
    if re.fullmatch(r"(?:run[_-]?)?tests?(?:\.\w+)?|test_\w+\.py|.+\.(?:test|spec)\.\w+", name):
        return "test"
    return "check" if re.fullmatch(r"(?:lint|check|build|verify)(?:\.\w+)?", name) else "other"


def _task_of(runner: str, arguments: list[str]) -> Purpose:
    arguments = after_options(arguments)
    if arguments[:1] == ["workspace"]:
        arguments = arguments[2:]
    if not arguments:
        return "check" if runner == "make" else "other"
    if arguments[0] in NO_TASK and runner in ("npm", "pnpm", "yarn", "bun", "mise", "composer"):
        return "other"
    if arguments[0] in ("run", "run-script", "task", "exec", "turbo"):
        return _task_of("", arguments[1:])
    if _starts_with(f"{TESTS}|{CHECKS}", arguments):
        return _work_of(arguments)
    # Build tools take several targets; for the others, what follows the task is its own.
    takes_several = re.fullmatch("make|mvnw?|gradlew?|sbt|rake", runner)
    tasks = " ".join(word for word in arguments if word[:1] != "-") if takes_several else arguments[0]
    if re.search(TEST_TASK, tasks):
        return "test"
    return "check" if re.search(CHECK_TASK, tasks) else "other"
