from contextlib import contextmanager

import pytest

from tests.support.deployment import TOYS, Deployment
from tests.support.servers import Redis

SET_UPS = ["embedded", "servers"]


@contextmanager
def deploy(request, folder, set_up):
    with Deployment(folder, **TOYS) as deployment:
        if set_up == "servers":
            database = request.getfixturevalue("postgres").new_database()
            deployment.redis = Redis()
            request.addfinalizer(deployment.redis.remove)
            deployment.env["EIGMIX_DATABASE_URL"] = database
            deployment.env["EIGMIX_BROKER_URL"] = deployment.redis.url
        yield deployment


@pytest.fixture(params=SET_UPS)
def lab(request, tmp_path):
    """Each set-up in turn, with nothing started yet."""
    with deploy(request, tmp_path, request.param) as deployment:
        yield deployment


@pytest.fixture
def servers(request, tmp_path):
    with deploy(request, tmp_path, "servers") as deployment:
        yield deployment


@pytest.fixture(scope="module", params=SET_UPS)
def client(request, tmp_path_factory):
    """A client of one running service for each set-up."""
    with deploy(request, tmp_path_factory.mktemp("lab"), request.param) as deployment:
        yield deployment.start("serve").client
