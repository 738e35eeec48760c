import json
from typing import NamedTuple

import pytest
from hypothesis import settings

import bookstore_lab as lab
from bookstore_lab.cli import main
from data_gen import generate_orders, generate_reviews

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refuses(self, *words):
        assert (self.status, self.out) == (2, ""), self.err
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """The command line, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*words.split(), *map(str, more)])
        return Ran(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def cancelled():
    return lab.cancel()


@pytest.fixture(scope="session")
def classified():
    return lab.topics(suspects=True)


@pytest.fixture
def orders():
    return generate_orders(1, 4000).rows


@pytest.fixture
def reviews():
    return generate_reviews(1, 400).rows
