"""The public names are imported on first use, so a wrong path would show only then."""

import exchangeable as ex


def test_every_public_name_loads():
    assert all(getattr(ex, name) is not None for name in ex.__all__)
