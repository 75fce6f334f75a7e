"""Values that only resemble a number or a truth."""

import numpy as np
import pytest

import mmmonkey


@pytest.mark.parametrize("name", ["order", "lowercase"])
@pytest.mark.parametrize("value", [np.array([1, 0]), np.array(1.5)])
def test_an_array_is_not_an_option(name, value):
    with pytest.raises(mmmonkey.WrongTypeError, match=name):
        mmmonkey.build_from(["a"], "a.mmk", **{name: value})


def test_a_number_that_no_float_holds(index_of):
    with pytest.raises(mmmonkey.UsageError, match="temperature is too large"):
        mmmonkey.sample(index_of("a"), 1, temperature=10**400)
