"""gamma="scale" is worked out from X, so what is wrong with X must not be blamed on gamma."""

import numpy as np
import pytest

from boundary_lab.sklearn import SVC


@pytest.mark.parametrize("largest", [1e101, 1e160, 1e300])
def test_a_value_beyond_the_limit_is_named(largest):
    with pytest.raises(ValueError, match=r"^X ") as caught:
        SVC().fit([[0, 0], [largest, 1]], [0, 1])
    assert "gamma" not in str(caught.value)


def test_points_too_close_for_a_variance_get_gamma_1():
    assert SVC().fit(1e-160 * np.eye(2), [0, 1]).model_.gamma_ == 1
