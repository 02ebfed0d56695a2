"""Reading a command's output: the verdicts that runners and compilers print, and what went wrong."""

import re

KEPT_AT_EACH_END = 50_000
LONGEST_LINE = 500
FEW_LINES = 5
COLOUR = r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))"
# What mise, turbo, pnpm and bun put before each line of a task.
TASK_LABEL = r"^(?:\[[a-z][\w:-]*\] |[@\w/.#-]+[ :](?:test|lint|build|type-?check|check)[\w:-]*:(?: |$))"
SOME = r"[1-9]\d*"

# Each pattern is matched at the start of a line, after its indentation.
COMPILER_ERRORS = (
    r"(?:\S+ (?:- )?)?error (?:TS|CS|MSB)\d+:",
    r"\S+:\d+(?::\d+)?:(?: fatal)? error\b",  # gcc, clang, javac, mypy
    r"(?:vet: )?\S+\.go:\d+:\d+: ",
    r"\S+\.pyi?:\d+:\d+: [A-Z]+\d+ ",  # ruff, flake8
    r"\d+:\d+ +error ",  # eslint
    r"error\[[\w-]+\]",  # rustc
    r"\S+:\d+:\d+ - error",  # pyright
)
FAILED_SUMMARIES = (
    rf"(?:=+ )?(?:\d+ \w+, )*{SOME} (?:failed|errors?)(?:, \d+ \w+)*(?: in [\d.]+s.*| =+)?$",  # pytest
    r"FAILED \((?:failures|errors)=",  # unittest
    rf"(?:Tests?|Test Suites|Test Files):? +{SOME} failed",  # jest, vitest
    rf"Errors +{SOME} errors?$",
    rf"{SOME} (?:failing|fail)$",  # mocha, bun
    rf"[#ℹ] fail {SOME}",  # node:test
    r"FAIL(?:$|\t| +\S+$| +\S+ +(?:\[|\(?[\d.]+ ?m?s))",  # go, jest
    r"test result: FAILED|error: (?:could not compile|test failed|aborting due to)",  # cargo
    rf"\d+ (?:examples?|tests?|runs),.* {SOME} (?:failures?|errors?)",  # rspec, ExUnit, minitest
    r"(?:FAILURES|ERRORS)!$",  # phpunit
    r"(?:\[\w+\] )?BUILD FAIL(?:URE|ED)|FAILURE: Build failed",  # maven, gradle
    rf"(?:\[\w+\] )?Tests run: \d+,.* (?:Failures|Errors): {SOME}",
    r"Failed! +- Failed:|Build FAILED|Test Run Failed",  # dotnet
    rf"Found {SOME} errors?(?!.* 0 remaining)",  # tsc, ruff, mypy
    rf"✖ \d+ problems? \({SOME} error|{SOME} issues:$",  # eslint, golangci-lint
    r"g?make(?:\[\d+\])?: \*\*\* ",
    r"npm (?:ERR!|error) |ELIFECYCLE |ERR_PNPM_\w+|error Command failed",
    rf"error: script .* exited with code|Exited with code {SOME}",  # bun
    r"ERROR:? +(?:task failed|run failed|command finished with error)|Failed: +\S+#",  # mise, turbo
    r"Failed to compile|error during build|\[warn\] Code style issues|Code style issues found",
    r"Automatic merge failed|husky - .* (?:failed|exited)",
)
FAILED_TESTS = (
    r"(?:FAILED|ERROR) \S+(?:::|\.py\b)|\S+::\S+ (?:FAILED|ERROR)\b",  # pytest
    r"(?:FAIL|ERROR): \w+ \(",  # unittest
    r"--- FAIL: |\(fail\) |not ok \d+ (?!.*# TODO)|FAIL +\S+ > |test \S+ \.\.\. FAILED",
)
# Tests that pass print these too, so a runner's own verdict outweighs them.
CRASHES = (
    r"Traceback \(most recent call last\)|panic: |thread '.*' .*panicked at|Exception in thread ",
    r"Node\.js v\d+[\d.]+$|Segmentation fault|(?:PHP )?(?:Fatal|Parse) error: ",
    r"fatal: |CONFLICT \(|error: (?:failed to push|could not apply|pathspec|Your local changes)",
    r"(?:\S+: |line \d+: ){1,3}(?:command )?not found$|\S+ command not found: |\S+: No module named ",
    r"(?:\S*sh|\(eval\)):.*(?i:no such file|permission denied|no matches found|(?:syntax|parse) error)",
    r".* is not recognized as (?:an internal|the name of)|Error: Cannot find module ",
    r"error: (?:Script not found|Cannot find (?:module|package))",
)
TESTS_PASSED = (
    rf"(?:=+ )?{SOME} passed(?:, \d+ \w+)*(?: in [\d.]+s.*| =+| \([\d.]+m?s?\))?$",  # pytest, playwright
    r"OK(?: \((?:skipped|expected|\d+ tests?).*\))?$",  # unittest, phpunit
    rf"Tests:? +(?:\d+ \w+(?:,| \|) )*{SOME} passed",  # jest, vitest
    r"0 fail$|[#ℹ] fail 0$",  # bun, node:test
    rf"{SOME} (?:examples?|tests?|runs),(?: \d+ assertions,)? 0 failures",
    r"Passed! +- Failed: +0|Test Run Successful",
)
CHECKS_PASSED = (
    r"All checks passed|Success: no issues found|Found 0 errors|0 errors, \d+ warnings|0 issues\.$",
    r"Found \d+ errors? \(\d+ fixed, 0 remaining|✖ \d+ problems? \(0 errors",
    r"Build succeeded|✓ built in |Finished .* target\(s\) in |All matched files use Prettier",
)
ALL_PASSED = (r"(?:\[INFO\] )?BUILD SUCCESS", r"Tasks: +([1-9]\d*) successful, \1 total")
# These speak for one package or one half of a count, so they hold only if no failure was cut away.
PART_PASSED = (
    r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)",
    rf"test result: ok\. {SOME} passed|{SOME} passing\b",
)

EXCEPTION = r"(?:E +|Uncaught |Caused by: )?(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)"
CAUSES = (
    *COMPILER_ERRORS,
    EXCEPTION,
    r"\S+:\d+:\d+ lint/|\S+\.go:\d+: .*\(\w+\)$",  # biome, which warns in the same way; golangci-lint
    r"E   +\S|(?:error|fatal|panic)(?:\[\w+\])?: |CONFLICT \(|\[ERROR\] \S+:\[\d+",
    r".*(?:command not found|: not found$|: No module named )",
)
TROUBLE = (
    r"(?i)(?<![\w/.=-])(?:errors?|fail(?:ed|ure|s)?|fatal|exception|denied|refused|rejected|not found|no such"
    r"|cannot|can't|could not|couldn't|unable to|unknown|unrecognized|invalid|illegal|missing|timed out"
    r"|not allowed|needed|no matches|does not|already exists)(?![\w/=-]|\.\w)|错误|失败"
)
TEST_PASSED = r"\(pass\)|[✓✔√] |(?:--- )?PASS\b|ok\s|\?\s+\S+\s+\[no test|\S+::\S+ PASSED"
NOISE = (
    r"(?i:exit(?:ed with)? code|(?:command|process) exited|exit status|stderr\W*$|output:$)",
    r"Wall time|Chunk ID|(?:npm )?error code \d+$",
    r"(?i:original token count|total output lines|\W*(?:\w+ )?warn(?:ing)?\b|\S+ warning\b|hint:|note:)",
    r"\S*Warning: |Traceback \(|[$>#] |[=_⎯─-]{3,}(?! FAIL)|\W*$|at \S.*:\d+|File \"|\d+ +\||\.\.\. \[",
    TEST_PASSED,
    r"\d+ (?:pass|skip)|0 fail|\* \w+: \d+$|Finished in ",
    r"bun test v|Ran \d+ tests?|RUN +v\d|\d+ expect\(\)|Tasks: |Cached: |Time: |Node\.js v|Error Trace:",
    r"(?:\S+ ){0,2}(?:INFO|DEBUG|WARN)\b|.* exited \(\d+\)$|Command: |\d+ tests? failed:",
)
# npm puts the cause and its own bookkeeping under the same label.
NPM_CAUSE = (
    r"npm (?:ERR!|error) (?!code|errno|syscall|path|command|workspace|location|A complete|Lifecycle)\S"
)
CAUSE_LIKE_A_SUMMARY = f"{NPM_CAUSE}|g?make.*No rule|ERR_PNPM_(?!RECURSIVE)"


def lines_of(output: str) -> list[str]:
    """Without colours, indentation and the labels of task runners."""
    if len(output) > 2 * KEPT_AT_EACH_END:
        output = f"{output[:KEPT_AT_EACH_END]}\n{output[-KEPT_AT_EACH_END:]}"
    plain = re.sub(f"(?m){TASK_LABEL}", "", re.sub(COLOUR, "", output))
    return [line.strip()[:LONGEST_LINE] for line in plain.splitlines()]


def first_match(lines: list[str], *patterns: str) -> str:
    matchers = [re.compile(pattern).match for pattern in patterns]
    return next((line for line in lines if any(matches(line) for matches in matchers)), "")


def says_failed(lines: list[str]) -> bool:
    return bool(first_match(lines, *FAILED_SUMMARIES, *FAILED_TESTS, *COMPILER_ERRORS))


def says_crashed(lines: list[str]) -> bool:
    return bool(first_match(lines, *CRASHES))


def says_tests_passed(lines: list[str], failures_shown: bool) -> bool:
    partial = PART_PASSED if failures_shown else ()
    return bool(first_match(lines, *TESTS_PASSED, *ALL_PASSED, *partial))


def checks_passed(lines: list[str]) -> int:
    return sum(1 for line in lines if first_match([line], *CHECKS_PASSED, *ALL_PASSED))


def is_bookkeeping(line: str) -> bool:
    """A runner's summary, or its word that a test passed. Neither says what went wrong."""
    line = re.sub(TASK_LABEL, "", line).strip()[:LONGEST_LINE]
    if re.match(f"{CAUSE_LIKE_A_SUMMARY}|npm \\S+ code E(?!LIFECYCLE)", line):
        return False
    return bool(re.match("|".join((*FAILED_SUMMARIES, TEST_PASSED, "=== [A-Z]+ ")), line))


def first_diagnostic(lines: list[str]) -> str:
    telling = [line for line in lines if _may_tell(line)]
    # What a test logs on its way says less than the runner's word on which test failed.
    go_test = first_match(telling, "--- FAIL: ")
    return (
        first_match(telling, *COMPILER_ERRORS, "panic: ")
        or go_test
        or _exception_after_traceback(lines)
        or first_match(telling, *CAUSES)
        or first_match(telling, *FAILED_TESTS, "[●✕×✗✘] ", NPM_CAUSE)
        or next((line for line in telling if re.search(TROUBLE, line)), "")
        or first_match(telling, "(?i)usage: .")
        or _sole_message(telling, lines)
    )


def _sole_message(telling: list[str], lines: list[str]) -> str:
    """A program that says little as it fails says why. In a runner's output, any line is a guess."""
    is_short = 0 < len(set(telling)) <= FEW_LINES
    return telling[0] if is_short and not first_match(lines, *FAILED_SUMMARIES) else ""


def _may_tell(line: str) -> bool:
    if re.match(CAUSE_LIKE_A_SUMMARY, line):
        return True
    return not re.match("|".join(NOISE + FAILED_SUMMARIES), line)


def _exception_after_traceback(lines: list[str]) -> str:
    """Of chained exceptions, the last: it is the one that ended the program."""
    exception = ""
    in_traceback = False
    for line in lines:
        if line.startswith("Traceback (most"):
            in_traceback = True
        elif in_traceback and re.match(r"(?:\w+\.)*[A-Z]\w*[a-z]\w*(?:: |$)", line):
            exception = line
            in_traceback = False
        elif exception and line and not in_traceback and not re.match("During handling|The above exc", line):
            break
    return exception
