"""Short ways to say what a report must hold."""

import subprocess
import sys


def only_error(report):
    assert report.verdict == "unhealthy"
    errors = [finding for finding in report.findings if finding.severity == "error"]
    assert len(errors) == 1, [(error.id, error.component) for error in errors]
    assert errors[0] is report.findings[0]
    assert errors[0].evidence
    assert errors[0].remedy
    return errors[0]


def headline(finding):
    return finding.id, finding.component, list(finding.nodes)


def assert_clean(report):
    assert [f.summary for f in report.findings if f.severity != "info"] == []
    assert report.verdict == "healthy"
    assert set(statuses(report).values()) <= {"pass", "skipped"}
    assert report.not_checked == ()


def statuses(report):
    return {check.id: check.status for check in report.checks}


def node(report, name):
    return next(found for found in report.nodes if found.name == name)


def unchecked(report):
    return {entry.component for entry in report.not_checked}


def command(*arguments):
    return [sys.executable, "-m", "gpuready", *map(str, arguments)]


def run(*arguments, **options):
    """The real command, in a process of its own."""
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(
        command(*arguments), capture_output=True, text=True, timeout=90, check=False, **options
    )


def assert_could_not_run(done, *words):
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("\n") == 1, done.stderr
    assert "Internal error" not in done.stderr
    for word in words:
        assert word in done.stderr
