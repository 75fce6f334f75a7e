"""With `--listed-skips FILE`, a test that is skipped fails, unless the file has its reason."""

from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--listed-skips",
        action="append",
        type=lambda path: Path(path).resolve(),
        metavar="FILE",
        help="Fail on any other skip.",
    )


def _judged(report, config):
    if report.skipped and (files := config.getoption("--listed-skips")):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not any(reason in file.read_text("utf-8").splitlines() for file in files):
            report.outcome, report.longrepr = "failed", f"This skip is not listed: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _judged((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _judged((yield), collector.config)
