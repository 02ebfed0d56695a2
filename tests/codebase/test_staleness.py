import pytest

from memory_bank.codebase.fingerprints import CURRENT, checksums


def content_checksum(data, path, symbol):
    return checksums(data, path, [symbol], CURRENT).get(symbol, "")


# (file, symbol, source, the same reformatted, a change to it as (old, new), a change elsewhere)
CASES = [
    (
        "a.py",
        "Cart.total",
        "class Cart:\n    def total(self, a):\n        return sum(a, 1) + len('x')\n    def "
        "tax(self): return 5\n",
        'class Cart:\n  def total(\n    self, a,\n  ):\n    """Doc."""\n    return (sum(a, 1)  # '
        'why\n      + len("x"))\n  def tax(self): return 5\n',
    ),
    (
        "a.js",
        "total",
        "export const total = a => { return sum(a, 1) + '}'.replace(/['{]/, '') }\nfunction tax() "
        "{ return 5 }\nif (total(2)) { go() }\n",
        "export const total = (a) => {\n  // why {\n  return (\n    sum(a, 1,) + "
        '"}".replace(/[\'{]/, "")\n  );\n};\nfunction tax() { return 5; }\n',
    ),
    (
        "a.ts",
        "Cart.total",
        "class Cart<T> { async total<U>(a: U[]): Promise<{ n: number }> { return { n: sum(a, 1) } "
        "}\n tax() { return 5 } }\n",
        "class Cart<T> {\n  /** Doc. */\n  async total<U>(\n    a: U[],\n  ): Promise<{ n: number "
        "}> {\n    return { n: sum(a, 1) };\n  }\n\n  tax() { return 5 }\n}\n",
    ),
    (
        "a.go",
        "Cart.Total",
        "package a\nfunc (c *Cart) Total(a []int) interface{} { return sum(a, 1) }\nfunc (o Order) "
        "Total() int { return 5 }\n",
        "package a\n\n// Total is it.\nfunc (c *Cart) Total(\n\ta []int,\n) interface{} "
        "{\n\treturn sum(a, 1)\n}\nfunc (o Order) Total() int { return 5 }\n",
    ),
    (
        "a.rs",
        "Cart::total",
        "impl<'a> Sum for Cart<'a> { pub fn total(&self, a: &'a [u8]) -> u8 { sum(a, 1) + '}' as "
        "u8 }\n fn tax() -> u8 { 5 } }\n",
        "impl<'a> Sum for Cart<'a> {\n    /// Doc.\n    pub fn total(\n        &self,\n        a: "
        "&'a [u8],\n    ) -> u8 {\n        sum(a, 1) + '}' as u8\n    }\n    fn tax() -> u8 { 5 }\n}\n",
    ),
    (
        "A.java",
        "total",
        "class Cart { public static List<Long> total(int a) throws Oops { return sum(a, 1); }\n "
        "int tax() { return total(5); } }\n",
        "class Cart\n{\n  /* Doc. */\n  public static List<Long> total(int a)\n      throws Oops\n "
        " {\n    return sum(a, 1);\n  }\n  int tax() { return total(5); }\n}\n",
    ),
]


@pytest.mark.parametrize(("name", "symbol", "source", "reformatted"), CASES, ids=[case[0] for case in CASES])
def test_only_a_change_to_the_definition_counts(name, symbol, source, reformatted):
    def checksum(text):
        return content_checksum(text.encode(), name, symbol)

    assert checksum(source)
    assert (
        checksum(source)
        == checksum(reformatted)
        == checksum(source.replace("5", "6"))
        == checksum(source.replace("\n", "\r\n"))
    )
    assert checksum(source.replace("a, 1", "a, 2")) not in ("", checksum(source))


@pytest.mark.parametrize(
    ("name", "symbol", "source"),
    [
        ("a.py", "RATE", "RATE: int = 1\nOTHER = 5\n"),
        ("a.ts", "Item", "export type Item =\n  | { a: 1 }\n  | null\ninterface Other { b: 5 }\n"),
        ("a.js", "api.get", "const api = {\n  get: async (x) => x + 1,\n  put(y) { return 5 },\n}\n"),
        ("a.go", "Cart", "type Cart struct {\n\titems [1]int\n}\nconst Other = 5\n"),
        ("a.go", "Rate", "const (\n\tRate = 1\n\tOther = 5\n)\n"),
        ("a.rs", "RATE", "pub const RATE: u8 = 1;\nstruct Other([u8; 5]);\n"),
        ("A.java", "Cart.RATE", "class Cart {\n static final int RATE = 1;\n int other = 5;\n}\n"),
        ("a.rb", "Cart.total", "class Cart\n  def total\n    1\n  end\n  def tax\n    5\n  end\nend\n"),
    ],
)
def test_types_and_values_are_definitions_too(name, symbol, source):
    same, elsewhere, changed = (
        content_checksum(each.encode(), name, symbol)
        for each in (source, source.replace("5", "6"), source.replace("1", "2"))
    )
    assert "" != same == elsewhere != changed


def stale(bank):
    return {hit["title"] for hit in bank.json("list")["hits"] if hit["stale"]}


@pytest.fixture
def cited(bank):
    for title, code in (("symbol", "src/cart.py::total"), ("file", "src/cart.py"), ("folder", "src")):
        bank.note(title, "--code", code, "--type", "decision")
    bank.commit()
    return bank


def test_what_makes_a_record_stale(cited):
    cited.edit("src/cart.py", "sum(prices)", "sum( prices )  # all of them")
    assert stale(cited) == set()
    cited.edit("src/cart.py", "/ 5", "/ 4")
    assert stale(cited) == {"file", "folder"}
    cited.edit("src/cart.py", "def total", "def grand_total")
    assert "src/cart.py::total is gone" in cited.mb("search", "symbol")


def test_moving_the_code_leaves_it_fresh(cited):
    (cited.root / "src").rename(cited.root / "lib")
    assert stale(cited) == set()
    (cited.root / "lib/cart.py").rename(cited.root / "lib/basket.py")
    cited.commit()
    assert stale(cited.clone("teammate")) == set()
    assert "About" not in cited.mb("doctor", "--strict") and "moved to lib/basket.py" in cited.mb("doctor")
    assert "symbol" in cited.hook("tool", tool_input={"file_path": "lib/basket.py"})


def test_it_shows_everywhere_until_it_is_confirmed(bank):
    record = bank.note("Totals are plain sums", "--code", "src/cart.py::total", "--type", "decision")
    bank.edit("src/cart.py", "sum(prices)", "max(prices)")
    for said in (
        bank.mb("search", "sums"),
        bank.mb("start"),
        bank.hook("prompt", prompt="plain sums of totals"),
        bank.mb("doctor", "--strict", code=1),
    ):
        assert "stale: src/cart.py::total changed (git diff " in said
    bank.mb("confirm", record)
    assert stale(bank) == set()
    bank.write("src/cart.py", "")
    assert "--code" in bank.refused("confirm", record)
    bank.note("No totals", "--supersedes", record)
    bank.mb("doctor", "--strict")


def test_since_lists_only_what_the_branch_made_stale(cited):
    cited.edit("src/cart.py", "sum(prices)", "max(prices)")
    cited.commit()
    cited.git("switch", "-qc", "side")
    cited.mb("doctor", "--strict", "--since", "main")
    cited.edit("src/cart.py", "/ 5", "/ 4")
    report = cited.mb("doctor", "--strict", "--since", "main", code=1)
    assert "“file”" in report and "“folder”" in report and "“symbol”" not in report
    assert "not a commit" in cited.refused("doctor", "--since=--output=x")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("src/crat.py", "Did you mean src/cart.py"),
        ("src/cart.py::totl", "Did you mean total"),
        ("../home", "not inside the project"),
    ],
)
def test_what_does_not_exist_is_refused_with_near_matches(bank, code, said):
    assert said in bank.refused("note", "x", "--code", code)


def test_a_correction_keeps_the_type_the_tags_and_the_code_that_is_still_there(bank):
    cited = ["--code", "src/cart.py::total", "--code", "src/cart.py::tax"]
    old = bank.note("Totals are floats", "--type", "decision", "--tags", "money", *cited)
    bank.write("src/cart.py", "def total(prices):\n    return round(sum(prices))\n")
    assert "tax is gone" in bank.attempt("note", "Totals are cents", "--supersedes", old).stderr
    assert bank.titles("list", "--type", "decision", "--tag", "money") == ["Totals are cents"]
    [hit] = bank.json("recall", "--file", "src/cart.py")["hits"]
    assert (hit["title"], hit["stale"]) == ("Totals are cents", False)
    bank.note("Tax is apart", "--supersedes", hit["id"], "--type", "lesson", "--code", "pyproject.toml")
    assert bank.titles("list", "--type", "lesson") == ["Tax is apart"]
    assert bank.titles("recall", "--file", "src/cart.py") == []
