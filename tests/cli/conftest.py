import pytest

from tests.cli.shell import Shell


@pytest.fixture
def eigmix(api, tmp_path):
    """The command, in an empty folder, as a client of the shared service."""
    return Shell(tmp_path, EIGMIX_URL=str(api.base_url)).eigmix


@pytest.fixture
def alone(tmp_path):
    """A shell with no service to call."""
    return Shell(tmp_path)
