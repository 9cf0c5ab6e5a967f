"""A pytest plugin: measurements pass their figures to `figure`, and the run ends with a list."""

import pytest


@pytest.fixture
def figure(record_property):
    """`figure(name, value)` records the value and returns it."""

    def record(name, value):
        record_property(name, f"{value:.3f}")
        return value

    return record


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    if figures := [pair for report in reports for pair in report.user_properties]:
        terminalreporter.section("figures")
        for name, value in figures:
            terminalreporter.line(f"{value:>10}  {name}")
