import pytest


@pytest.fixture(autouse=True)
def plain_kernels(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
