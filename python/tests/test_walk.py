"""The smallest cases of a model, against a plain list of them."""

import pytest
from support import integer, maker
from toolkit._cases.maker import Constraints
from toolkit._cases.walk import Walker

ONE_OF_EACH_SIZE = ("", lambda n: [{"n": n}])
MORE_AT_EACH_SIZE = ("@case\ndef hide(s): s.x = draw(1, s.n)", lambda n: [{"n": n, "x": x + 1} for x in range(n)])


@pytest.mark.parametrize(("source", "cases_of_size"), [ONE_OF_EACH_SIZE, MORE_AT_EACH_SIZE], ids=["one", "more"])
@pytest.mark.parametrize("largest", [3, 40, 75, 10**6])
@pytest.mark.parametrize("most", [3, 74, 75, 1000])
def test_tiny_cases_are_all_those_of_the_sizes_that_fit(source, cases_of_size, largest, most):
    expected, size = [], 0
    while size < largest and len(expected) + len(cases_of_size(size + 1)) <= most:
        size += 1
        expected += cases_of_size(size)
    cases, reached, is_all = Walker(maker(source, [integer("n", 1, largest)])).tiny(Constraints({}), largest, most)
    assert [test.secret for _, test in cases] == expected
    assert (reached, is_all) == (size, size == largest)
