import json
import os
import pty
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest

import gpuready
from tests.support.kubeconfigs import exec_plugin, write_kubeconfig
from tests.support.reports import command, run


@pytest.fixture
def starved(plane, stack):
    stack.advertise("gpu-2", 0, capacity=4)
    plane.load(stack)
    return stack


def repair(plane, stack):
    stack.advertise("gpu-2", 4)
    plane.update_status(stack.nodes["gpu-2"])


@contextmanager
def waiting(plane, stderr=subprocess.PIPE, **options):
    arguments = command("verify", "--wait", "80s", "-o", "json", "--kubeconfig", plane.kubeconfig())
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": stderr}
    with subprocess.Popen(arguments, text=True, **streams, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_returns_soon_after_the_repair(plane, starved):
    with waiting(plane) as process:
        line = process.stderr.readline()
        repair(plane, starved)
        repaired = time.monotonic()
        output, _ = process.communicate()
    assert time.monotonic() - repaired < 5
    assert line.endswith(
        "] unhealthy, 1 of 2 GPU nodes ready: No GPU is on offer to the scheduler on gpu-2.\n"
    )
    assert (process.returncode, json.loads(output)["verdict"]) == (0, "healthy")


def test_deadline_gives_the_diagnosis_with_evidence_fetched_once(plane, starved):
    starved.add_log("device-plugin", "gpu-2", "device-plugin", "No devices found.")
    began = time.monotonic()
    done = run("verify", "--wait", "3s", "--kubeconfig", plane.kubeconfig())
    assert 3 <= time.monotonic() - began < 10
    assert done.returncode == 1
    assert "log: No devices found." in done.stdout
    assert (len(plane.kubelet.seen), done.stderr.count("\n")) == (1, 1)


def test_rides_out_an_api_server_restart(plane, starved):
    with waiting(plane) as process:
        process.stderr.readline()
        plane.stop_api_server()
        try:
            assert "no answer" in process.stderr.readline()
        finally:
            plane.start_api_server()
        repair(plane, starved)
        process.communicate()
    assert process.returncode == 0


def test_rides_out_a_credential_plugin_that_fails_once(plane, starved, tmp_path):
    token = {"token": plane.tokens["reader"]}
    expired = {**token, "expirationTimestamp": "2020-01-01T00:00:00Z"}
    path = write_kubeconfig(tmp_path / "c", plane.cluster_entry(), exec_plugin(tmp_path, expired))
    outcomes = []

    def on_progress(outcome):
        outcomes.append(type(outcome))
        exec_plugin(tmp_path, {} if len(outcomes) == 1 else token)
        repair(plane, starved)

    report = gpuready.verify(kubeconfig=path, wait=timedelta(minutes=1), on_progress=on_progress)
    assert (report.verdict, outcomes) == (
        "healthy",
        [gpuready.VerifyReport, gpuready.GpureadyError],
    )


def test_terminal_gets_a_grid_that_is_redrawn(plane, starved):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "CI": ""}
    with waiting(plane, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"FAILED") < 2:
            shown += os.read(screen, 65536)
        repair(plane, starved)
        with suppress(OSError):
            while piece := os.read(screen, 65536):
                shown += piece
        os.close(screen)
        assert process.wait() == 0
    erase_line, show_cursor = b"\x1b[2K", b"\x1b[?25h"
    assert erase_line in shown
    assert show_cursor in shown


def test_interrupt_is_quiet_and_no_pass(plane, starved):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with waiting(plane, preexec_fn=as_in_a_terminal) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, output, errors.strip()) == (130, "", "")
