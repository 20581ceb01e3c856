"""The search through hashed cells. Sorts and rebalancing are among the engine's cases."""

from case import Case, problem


def assert_lists_were_used(result):
    assert "The Verlet lists were rebuilt" in result.stdout


CASES = {
    "linked_list": Case(
        problem("sedov", 16, 0.04, kernel={"dim": 2})
        | {"neighbor_search.type": "linked_list", "output.kernel_diagnostics": True},
        check=assert_lists_were_used,
    ),
}
