import pytest
from support import write

from memory_bank.codebase.manifests.detect import read_manifests
from memory_bank.codebase.map.cycles import find_cycles
from memory_bank.codebase.map.resolve import Resolver
from memory_bank.codebase.map.written_imports import imports_in

CONFIGS = {
    "web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./app/*"],}}} // note',
    "kit/package.json": '{"name": "@shop/kit"}',
    "go.mod": "module x.io/shop\n",
    "till/go.mod": "module x.io/shop/pay\n",
    "rs/Cargo.toml": '[package]\nname = "my-shop"\n',
}
CODE = """
    src/shop/__init__.py src/shop/cart.py src/shop/json.py scripts/helper.py
    web/app/lib.ts web/app/ui/index.tsx kit/src/index.ts
    main.go store/db.go till/card/card.go
    rs/src/lib.rs rs/src/cart/mod.rs rs/src/cart/tax.rs
    java/com/shop/Cart.java php/Models/User.php lib/shop/cart.rb c/include/cart.h
""".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("path", "written", "target"),
    [
        ("tests/test_a.py", "shop.cart.total", "src/shop/cart.py"),
        ("src/shop/cart.py", ".VERSION", "src/shop/__init__.py"),
        ("src/shop/a/b.py", "..cart.total", "src/shop/cart.py"),
        ("src/shop/cart.py", "json", ""),
        ("scripts/run.py", "helper", "scripts/helper.py"),
        ("src/shop/cart.py", "helper", ""),
        ("web/a.ts", "./app/lib.js", "web/app/lib.ts"),
        ("web/deep/a.ts", "@/ui", "web/app/ui/index.tsx"),
        ("other/a.ts", "@/ui", ""),
        ("web/a.ts", "@shop/kit", "kit/src/index.ts"),
        ("web/a.ts", "@shop/kit/built", "kit/"),
        ("web/a.ts", "@shop/kitchen", ""),
        ("main.go", "x.io/shop/store", "store/"),
        ("store/db.go", "x.io/shop", "./"),
        ("main.go", "x.io/shop/pay/card", "till/card/"),
        ("main.go", "fmt", ""),
        ("rs/src/lib.rs", "crate::cart::tax::Rate", "rs/src/cart/tax.rs"),
        ("rs/src/cart/tax.rs", "super::Cart", "rs/src/cart/mod.rs"),
        ("rs/tests/a.rs", "my_shop::Shop", "rs/src/lib.rs"),
        ("rs/src/lib.rs", "std::fmt", ""),
        ("java/App.java", "com.shop.Cart.Line", "java/com/shop/Cart.java"),
        ("java/App.java", "com.shop.*", "java/com/shop/"),
        ("java/App.java", "org.other.Cart", ""),
        ("php/index.php", "App\\Models\\User", "php/Models/User.php"),
        ("bin/run.rb", "shop/cart", "lib/shop/cart.rb"),
        ("c/main.c", "cart.h", "c/include/cart.h"),
    ],
)
def test_an_import_is_resolved(sandbox, path, written, target):
    for name, text in CONFIGS.items():
        write(sandbox / name, text)
    resolver = Resolver(str(sandbox), [*CONFIGS, *CODE], read_manifests(str(sandbox), CONFIGS))
    assert resolver.resolve(path, written) == target


@pytest.mark.parametrize(
    ("language", "text", "at_load_time"),
    [
        (
            ".py",
            "from . import a\nif TYPE_CHECKING:\n import b\ndef f():\n import c\n",
            {".a": True, "b": False, "c": False},
        ),
        (
            ".ts",
            "import a from 'a'\nimport type B from 'b'\nrequire('c')\nf(() => { require('d') })\n"
            "import('e')\na()",
            {"a": True, "b": False, "c": True, "d": False, "e": False},
        ),
        (".rs", "use a::{b as x, c::*};\nmod tests { use d; }", {"a::b": True, "a::c::*": True}),
    ],
)
def test_which_imports_run_at_load_time(language, text, at_load_time):
    assert {written: runs for written, _, runs in imports_in(text, language)} == at_load_time


def test_a_cycle_is_the_shortest_loop_of_its_group():
    imports = {"a": "b", "b": "c", "c": "ab", "d": "a", "e": ""}
    edges = {path: dict.fromkeys(targets, (1, True)) for path, targets in imports.items()}
    edges["a"]["d"] = (1, False)
    assert list(find_cycles(imports, edges)) == [(["b", "c"], 3)]
