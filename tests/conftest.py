import os
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT, Project, clean_environment

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

REAL_ENVIRONMENT = dict(os.environ)
DATA = Path(os.environ["MB_TEST_DATA"]).resolve() if os.environ.get("MB_TEST_DATA") else None


def pytest_addoption(parser):
    parser.addoption("--clients", action="store_true", help="also test through the real coding clients")


def pytest_ignore_collect(collection_path, config):
    return True if collection_path.name == "clients" and not config.getoption("--clients") else None


@pytest.fixture
def sandbox():
    """Outside /tmp where possible: Codex's sandbox may write there, which would hide its refusals."""
    parent = "/var/tmp" if os.access("/var/tmp", os.W_OK) else None
    folder = Path(tempfile.mkdtemp(prefix="mb-", dir=parent)).resolve()
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=True)
def home(sandbox, monkeypatch):
    """No test sees the real home folder, the real environment or this checkout as its project."""
    folder = sandbox / "home"
    folder.mkdir()
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in clean_environment(folder, REAL_ENVIRONMENT).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(folder)
    yield folder
    monkeypatch.undo()


@pytest.fixture
def project(sandbox, home):
    """A git repository with a little code and no bank."""
    return Project.create(sandbox / "shop", home)


@pytest.fixture
def bank(project):
    """That project after `init`."""
    project.mb("init")
    project.commit("Add the memory bank")
    return project


@pytest.fixture
def download_settings():
    """What pip and the model hub need in order to find this machine's mirrors."""
    wanted = ("PIP_", "UV_", "HF_", "SSL_", "REQUESTS_", "HTTP_", "HTTPS_", "NO_PROXY")
    return {name: value for name, value in REAL_ENVIRONMENT.items() if name.upper().startswith(wanted)}


@pytest.fixture
def checkout(sandbox, home, download_settings):
    """A copy of the work tree as a repository of its own."""
    copy = Project(sandbox / "checkout", home, download_settings)
    for name in ("src", "skill", "rules", "adapters", "hooks", "scripts", "Formula"):
        shutil.copytree(ROOT / name, copy.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy.root)
    copy.git("init", "-q", "-b", "main")
    copy.commit()
    return copy


@pytest.fixture(scope="session")
def data():
    if DATA is None:
        pytest.skip("MB_TEST_DATA is not set, so the third-party samples are missing")
    return DATA


@pytest.fixture(scope="session")
def corpus(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    with tarfile.open(data / "corpus" / "corpus.tar.gz") as archive:
        archive.extractall(folder, filter="tar")
    return next(folder.rglob("configs")).parent
