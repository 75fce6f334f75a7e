"""Keeps the suite short: `@pytest.mark.one_in(3)` runs a third of a test's combinations.

They are chosen as in a Latin square, so with several parameters each value is still tried, and so
are most pairs of values. A test with one parameter loses some of its values. With `in_turn=True`, a
module's tests take turns at which part they run. `--all-cases` runs every combination.
"""

from collections import defaultdict


def pytest_addoption(parser):
    parser.addoption("--all-cases", action="store_true", help="Run every combination.")


def pytest_collection_modifyitems(config, items):
    values, turns = defaultdict(list), {}

    def rank(item, name, value):
        known = values[item.function, name]
        if not any(value is other for other in known):
            known.append(value)
        return next(number for number, other in enumerate(known) if value is other)

    def stays(item):
        if not (mark := item.get_closest_marker("one_in")):
            return True
        ranks = [rank(item, *parameter) for parameter in item.callspec.params.items()]
        if mark.kwargs.get("in_turn"):
            ranks.append(turns.setdefault(item.function, len(turns)))
        return sum(ranks) % mark.args[0] == 0

    if not config.getoption("--all-cases"):
        items[:] = filter(stays, items)
