import pytest

from tests.fixtures.make_format_1 import small_project


@pytest.fixture(scope="session")
def project():
    return small_project()


@pytest.fixture
def results(project):
    return project.studies[0].runs[1]
