import pytest
from web.demo import asking, serving


@pytest.fixture
def ask(bank):
    with serving(bank) as address:
        yield asking(address)
