"""Problems whose particles or scores take sums over all ranks."""

from case import Case, problem
from measures import reported


def assert_scored(result):
    assert reported(result)


CASES = {
    name: Case(problem(name, 32, 0.1, kernel={"dim": 2}), check=assert_scored)
    for name in ("noh", "streams", "rayleigh_taylor")
}
