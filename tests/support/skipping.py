"""A pytest plug-in. Without Qt's system libraries the tests that need them skip; with --fail-on-skip none may."""

import sys

import pytest

from ui.qt_libraries import missing_packages

MISSING = missing_packages("offscreen")


class SkipOnQtImport:
    def find_spec(self, name, *_):
        if name in {"PySide6", "pyqtgraph"}:
            pytest.skip(f"Qt needs the system packages {' '.join(MISSING)}", allow_module_level=True)


def pytest_addoption(parser, pluginmanager):
    parser.addoption("--fail-on-skip", action="store_true", help="fail each test that would be skipped")
    if MISSING:
        pluginmanager.set_blocked("pytest-qt")  # It imports Qt as pytest starts, which would stop every test.
        parser.addini("qt_api", "pytest-qt's setting, unused while it is blocked")
        sys.meta_path.insert(0, SkipOnQtImport())


def _strictly(report, config):
    if report.skipped and config.getoption("--fail-on-skip") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped here. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _strictly((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _strictly((yield), collector.config)
