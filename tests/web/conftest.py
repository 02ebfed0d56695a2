import http.client
from contextlib import closing
from urllib.parse import urlencode, urlsplit

import pytest
from web.demo import serving


@pytest.fixture
def ask(bank):
    """Sends one request to the bank's page, a POST if there is a form, and gives the status and the body."""
    with serving(bank) as address:
        url = urlsplit(address)

        def ask(view="", form=None, prefix=url.path, follow=False, **headers):
            with closing(http.client.HTTPConnection(url.netloc, timeout=60)) as connection:
                if form is None:
                    connection.request("GET", prefix + view, headers=headers)
                else:
                    connection.request("POST", prefix + view, urlencode(form), headers)
                response = connection.getresponse()
                body = response.read().decode()
            if follow and response.status == 303:
                return ask(response.getheader("Location"), prefix="")
            return response.status, body

        assert url.hostname == "127.0.0.1"
        yield ask
