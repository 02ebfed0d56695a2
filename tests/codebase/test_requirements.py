import pytest
from support import write

from memory_bank.codebase.manifests.requirements import read_requirements_file


def read(folder, text):
    write(folder / "requirements.txt", text)
    return read_requirements_file(str(folder), "requirements.txt")


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("Django==5.0", {"Django": "5.0"}),
        ("mcp >= 2.4, < 3", {"mcp": ">=2.4,<3"}),
        ("old (>=1.0)", {"old": ">=1.0"}),
        ("exact===1.0", {"exact": "1.0"}),
        ("3to2==1.1", {"3to2": "1.1"}),
        ("celery [redis, auth] ~=5.3", {"celery": "~=5.3"}),
        ("tomli>=2; python_version < '3.11'", {"tomli": ">=2"}),
        ("cart @ https://example.com/cart.zip#sha1=ab", {"cart": ""}),
        ("-e git+https://example.com/cart.git#egg=cart", {"cart": ""}),
        ("# six\nrich==13  # why \\\nidna", {"rich": "13", "idna": ""}),
        ("idna==3.7 --hash=sha256:ab", {"idna": "3.7"}),
        ("idna==3.7 \\\r\n  --hash=sha256:ab \\\r\n  --hash=sha256:cd\r\nsix \\", {"idna": "3.7", "six": ""}),
        ("-e .\n./local\n--index-url https://example.com\n-c limits.txt\nhttps://example.com/a.zip", {}),
        ("cart-1.0-py3-none-any.whl\nnot a requirement", {}),
    ],
)
def test_a_line(sandbox, text, versions):
    assert read(sandbox, text) == versions


def test_includes_are_followed_once(sandbox):
    write(sandbox / "deps/base.txt", "flask==3\n--requirement=more.txt\n")
    write(sandbox / "deps/more.txt", "six\n-r base.txt\n-r ../requirements.txt\n")
    assert read(sandbox, "-r deps/base.txt\n-r missing.txt\nrich") == {"rich": "", "flask": "3", "six": ""}


def test_an_included_manifest_speaks_for_itself(sandbox):
    write(sandbox / "requirements-dev.txt", "pytest\n")
    assert read(sandbox, "-r requirements-dev.txt\n") == {}


def test_an_include_does_not_lead_out_of_the_project(sandbox):
    outside = write(sandbox / "outside.txt", "private\n")
    assert read(sandbox / "project", f"-r ../outside.txt\n-r {outside}\n") == {}
