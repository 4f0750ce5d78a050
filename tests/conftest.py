import pytest

from tests.support.deployment import Deployment


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """A client of a real `eigmix serve`, shared by all tests."""
    with Deployment(tmp_path_factory.mktemp("service")) as deployment:
        yield deployment.start("serve").client
