import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_bank.codebase import symbols
from memory_bank.codebase.fingerprints import CURRENT, FORMAT_1, checksums

# In each source, the cited definition holds "admin" in its annotation (or its body, in a language without
# annotations), and a neighbour holds "other". `~` marks where a comment and a line break may go.
ANNOTATED = [
    (
        "a.py",
        "Cart.total",
        'class Cart:\n @roles("admin")\n def total(s): pass\n def tax(s): return "other"\n',
    ),
    ("a.js", "Cart#total", 'class Cart { @R("other") tax() {}\n @Roles("admin") ~ total() {} }'),
    ("a.ts", "Cart.total", 'class Cart { @R("other") tax() {}\n @Roles("admin") ~ @Get() total() {} }'),
    ("a.tsx", "Cart", 'const b = <a>other</a>\n@Roles("admin") ~ export class Cart {}'),
    ("a.ts", "b", 'export const a = "other", ~ b = "admin"'),
    ("a.js", "Cart.prototype.total", 'Cart.prototype.total = function () { ~ return "admin" }\nf("other")'),
    ("a.go", "(*Cart).Total", 'package a\nfunc (c *Cart[T]) Total() { ~ f("admin") }\nvar Total = "other"'),
    ("a.go", "a.page", 'package a\n//go:embed admin\n~ var page string\nvar b = "other"\n'),
    ("a.go", "B", "package a\nconst (\n admin = iota\n ~ B\n other\n)\n"),
    (
        "a.rs",
        "Cart::total",
        'impl<T> X for &Cart<T> { #[r("other")] fn a() {} #[r("admin")] ~ fn total() {} }',
    ),
    ("A.java", "a.b.Cart#total()", 'package a.b; class Cart { @R("admin") ~ void total() {} int other; }'),
    ("A.java", "Cart.b", 'class Cart { @R("admin") ~ int other = 1, b = 2; }'),
    ("a.c", "total", '__attribute__((section("admin"))) ~ int *total(void) { return 0; }\nint other;'),
    ("a.h", "cart.size", "typedef struct cart { admin ~ size; int other; } cart_t;"),
    ("a.h", "LIMIT", "#define LIMIT(x) (x + admin) ~\n#define B other\n"),
    (
        "a.cpp",
        "s::Cart<T>::total",
        "namespace s { template <admin T> ~ int &Cart<T>::total() {} int other; }",
    ),
    ("a.hpp", "Cart::operator==", 'struct Cart { [[r("admin")]] ~ bool operator==(Cart); int other; };'),
    ("A.cs", "Shop.Cart.Total", 'namespace Shop; class Cart { [R("admin")] ~ int Total => 1; int other; }'),
    ("A.kt", "Cart.total", 'class Cart {\n @R("admin") ~ fun total() = 1\n val other = 2\n}\n'),
    ("A.kt", "String.slug", '@R("admin")\n~ fun String.slug() = 1\nval other = 2\n'),
    (
        "a.rb",
        "Shop::Cart#full?",
        'module Shop\n class Cart\n def full? ~ "admin"\n end\n B = "other"\n end\nend',
    ),
    ("a.rb", "QUERY", 'QUERY = <<-SQL\n admin\nSQL\nB = "other"\n'),
    (
        "a.php",
        "App/Cart::total",
        '<?php namespace App; class Cart { #[R("admin")] ~ function total() {} } other();',
    ),
    ("a.php", "Cart::$size", '<?php class Cart { #[R("admin")] ~ public $size; const B = "other"; }'),
    (
        "A.swift",
        "Cart.total",
        'extension Cart {\n @R("admin") ~ func total() -> Int { 1 }\n func other() {}\n}',
    ),
]


def checksum(source, path, symbol, algorithm=CURRENT):
    return checksums(source.encode(), path, [symbol], algorithm).get(symbol)


@pytest.mark.parametrize(("path", "symbol", "marked"), ANNOTATED, ids=[f"{a}::{b}" for a, b, _ in ANNOTATED])
def test_a_definition_takes_in_its_annotations_and_not_its_neighbours(path, symbol, marked):
    source = marked.replace("~", "\n" if path == "a.rb" else "")
    comment = "# why\n" if path == "a.rb" else "// why\n"
    before = checksum(source, path, symbol)
    assert before
    assert checksum(marked.replace("~", comment), path, symbol) == before
    assert checksum(source.replace("other", "another"), path, symbol) == before
    assert checksum(source.replace("admin", "guest"), path, symbol) not in (None, before)


@pytest.mark.parametrize(
    ("path", "source", "reformatted"),
    [
        ("a.js", "a && b || c % 2 * d", "(a && b) || (c % 2) * d;"),
        ("a.js", "f(x => x, new A, 'it\\'s', .50, 0XAB)", 'f((x) => x, new A(), "it\'s", 0.5, 0xab,);'),
        ("a.js", "x = {'a': `${ b }`}", "x = { a: `${b}` };"),
        ("a.jsx", "x = c && <a b='1'>it's <b/></a>", 'x = c && (\n<a b="1">\nit\'s{" "}\n<b />\n</a>\n);'),
        ("a.ts", "type A = 'a' | 'b' | {c: 1, d: 2}", 'type A =\n | "a"\n | "b"\n | { c: 1; d: 2 };'),
        ("a.rb", "f('a', [1])", 'f("a", [\n1,\n])'),
        ("a.php", '<?php f("a");', "<?php\nf(\n'a',\n);"),
        ("a.kt", "val a = f(1);", "val a = f(\n1,\n)"),
    ],
)
def test_what_a_formatter_does_is_no_change(path, source, reformatted):
    assert checksum(source, path, "") == checksum(reformatted, path, "")


@pytest.mark.parametrize(
    ("path", "source", "changed"),
    [
        ("a.js", "a * (b + c)", "a * b + c"),
        ("a.js", "(await a).b", "await a.b"),
        ("a.js", "f(`a b`)", "f(`a  b`)"),
        ("a.ts", "type A = (B | C)[]", "type A = B | C[]"),
        ("a.jsx", "<a>http://one</a>", "<a>http://two</a>"),
        ("a.rb", "f('#{a}')", 'f("#{a}")'),
        ("a.php", "<?php f('$a');", '<?php f("$a");'),
    ],
)
def test_what_only_looks_like_formatting_is_a_change(path, source, changed):
    assert checksum(source, path, "") != checksum(changed, path, "")


def test_the_outermost_definition_of_a_name_wins_with_its_overloads():
    source = "namespace Shop {\n[A]\nclass Cart {\nCart() {}\nvoid Add() {}\nvoid Add(int n) {}\n}\n}"
    lines = {
        name: [(found.first_line, found.last_line) for found in symbols.locate(source, ".cs", name)]
        for name in ("Cart", "Cart.Cart", "Add", "n", "()")
    }
    assert lines == {"Cart": [(2, 7)], "Cart.Cart": [(4, 4)], "Add": [(5, 5), (6, 6)], "n": [], "()": []}


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.sampled_from(ANNOTATED), st.integers(0, 90), st.integers(0, 90), st.text("@#\"'{(<$\\\n é", max_size=3)
)
def test_half_written_code_is_read(case, start, length, typed):
    path, _, source = case
    broken = source[:start] + typed + source[start + length :]
    for found in symbols.definitions(broken, path[1:]):
        assert 1 <= found.first_line <= found.last_line <= broken.count("\n") + 2


GUARDED = 'class Api {\n  @Roles("admin")\n  remove() { return 1 }\n}\n'


@pytest.fixture
def record(bank):
    bank.write("api.ts", GUARDED)
    return bank.note("Only admins remove", "--code", "api.ts::Api.remove")


def rewrite_fingerprints(bank, pattern, replacement):
    [file] = (bank.root / ".memory-bank/notes").glob("*admins*")
    file.write_text(re.sub(pattern, replacement, file.read_text()))


def is_stale(bank):
    [hit] = bank.json("list", "--type", "note")["hits"]
    return hit["stale"]


def test_an_old_fingerprint_keeps_its_meaning_until_it_is_confirmed(bank, record):
    rewrite_fingerprints(bank, r'"v2:[^"]*", ', "")
    bank.edit("api.ts", "admin", "guest")
    assert not is_stale(bank)
    bank.mb("confirm", record)
    bank.edit("api.ts", "guest", "nobody")
    assert is_stale(bank)


def test_the_last_line_is_the_one_that_the_first_release_computes(bank, record):
    [file] = (bank.root / ".memory-bank/notes").glob("*admins*")
    stored = re.findall(r'"(\S+) \S+ api.ts::Api.remove"', file.read_text())
    assert stored == [
        checksum(GUARDED, "api.ts", "Api.remove", algorithm) for algorithm in (CURRENT, FORMAT_1)
    ]


def test_a_later_releases_fingerprint_is_not_stale(bank, record):
    rewrite_fingerprints(bank, "v2:", "v99:")
    bank.edit("api.ts", "return 1", "return 2")
    assert not is_stale(bank)


@pytest.mark.parametrize(
    ("path", "source"),
    [("a.rs", "cfg_net! {\n  fn total() { 1 }\n}\n"), ("a.sh", "total() {\n  echo 1\n}\n")],
)
def test_what_no_grammar_finds_can_still_be_cited(bank, path, source):
    bank.write(path, source)
    bank.note("Totals", "--code", f"{path}::total")
    assert not is_stale(bank)
    bank.edit(path, "1", "2")
    assert is_stale(bank)


def test_only_the_grammar_that_is_needed_is_loaded(bank):
    script = (
        "import sys; from memory_bank.codebase.fingerprints import *\n"
        "checksums(b'func f() {}', 'a.go', ['f'], CURRENT); print(*sys.modules)"
    )
    loaded = bank.run(sys.executable, "-c", script).stdout
    assert set(re.findall(r"\btree_sitter_[a-z]+|format1\.(?!decoding)", loaded)) == {"tree_sitter_go"}


def test_stored_checksums_stay_the_same():
    """If a change or a grammar's upgrade fails this, it would make people's citations stale."""
    sums = [checksum(source.replace("~", "\n"), path, name) for path, name, source in ANNOTATED]
    assert CURRENT.digest(repr(sums).encode()) == "v2:213d8880b49e"
