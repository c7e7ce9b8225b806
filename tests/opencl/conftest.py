"""What the tests of OpenCL share."""

import os

import pytest


@pytest.fixture(scope="session")
def missing():
    """Skips the test for a cause, or fails it under BLOCKWARP_REQUIRE_OPENCL=1."""

    def give_up(cause):
        if os.environ.get("BLOCKWARP_REQUIRE_OPENCL") == "1":
            pytest.fail(f"BLOCKWARP_REQUIRE_OPENCL=1, but: {cause}", pytrace=False)
        pytest.skip(cause)

    return give_up
