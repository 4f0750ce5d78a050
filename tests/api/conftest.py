import pytest

from tests.support.studies import example_study, fitted


@pytest.fixture(scope="session")
def example_fit(api):
    """The default fit of the simulated example study."""
    return fitted(api, example_study())
