import pytest


@pytest.fixture(autouse=True)
def plain_engines(monkeypatch):
    """Compiling is slow, so only the tests of the twins do it."""
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
