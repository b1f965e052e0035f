import pytest

from leastline.bulk import exact


@pytest.fixture(params=["exact", "compiled"])
def path(request, monkeypatch):
    """Run a test both ways, whatever the size of its data."""
    monkeypatch.setattr(exact, "is_small", lambda values: request.param == "exact" or not values)
    return request.param
