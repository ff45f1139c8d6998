import shutil
from dataclasses import dataclass

import pytest

from recommender import Recommender
from tests.fixtures import serving


@dataclass
class Served:
    url: str
    recommender: Recommender


@pytest.fixture
def served(sample, tmp_path):
    """A server on its own copy of the trained sample."""
    home = shutil.copytree(sample.home, tmp_path / "home")
    with Recommender(home) as recommender, serving(recommender) as url:
        yield Served(url, recommender)
