import re
import shlex
import textwrap

import pytest
import yaml

from gpuready._render.text import render_text
from tests.support.stack import CLASSIC, Stack

LONG_NAME = "ip-10-120-131-142.ap-southeast-2.compute.internal.with-a-long-tail"


@pytest.fixture
def troubled():
    stack = Stack(gpu_nodes=30)
    stack.add_gpu_node(LONG_NAME)
    stack.break_driver(LONG_NAME)
    stack.add_log("driver", LONG_NAME, "nvidia-driver-ctr", "error " + "x" * 300)
    stack.pods["driver", LONG_NAME]["metadata"]["name"] = "nvidia-driver-daemonset-x7k2p"
    for key in ("mig-manager", "mps", "dcgm"):
        stack.deploy(key, LONG_NAME)
        stack.hold(key, LONG_NAME, "toolkit-validation")
    stack.taint("gpu-1", "example.com/reserved-for-the-research-team")
    return stack.verify()


def test_fits_80_columns(troubled):
    assert max(map(len, render_text(troubled).splitlines())) <= 80


def test_long_names_in_commands_and_values_fit_too(stack):
    stack.add_node(LONG_NAME, worker=False)
    stack.taint(LONG_NAME, "startup-taint.cluster-autoscaler.kubernetes.io/gpuready")
    text = render_text(stack.verify())
    assert "taint node" in text
    assert max(map(len, text.splitlines())) <= 80


def test_reads_the_same_without_colour(troubled):
    coloured = render_text(troubled, colour=True)
    assert coloured != render_text(troubled) == re.sub(r"\x1b\[[\d;]+m", "", coloured)


def test_order_is_verdict_checklist_grid_cause_evidence_fix(troubled):
    text = render_text(troubled)
    marks = ["UNHEALTHY", "NFD pods running", "30 healthy", "[crash-loop]", "Evidence", "Fix"]
    positions = [text.index(mark) for mark in marks]
    assert positions == sorted(positions)
    assert "gpu-7" not in text


def test_wrapped_commands_and_values_still_work_when_pasted(troubled):
    text = render_text(troubled)
    pasted = re.search(r"kubectl -n(.*\\\n)+.*", text)[0].replace("\\\n", "")
    assert shlex.split(pasted) == shlex.split(troubled.findings[0].remedy.splitlines()[-1])
    values = yaml.safe_load(textwrap.dedent(re.search(r"(?s) +daemonsets:.*?(?= +Or,)", text)[0]))
    assert values["daemonsets"]["tolerations"][-1] == {
        "key": "example.com/reserved-for-the-research-team",
        "operator": "Exists",
        "effect": "NoSchedule",
    }


def test_grid_stays_short_however_many_nodes_differ():
    stack = Stack(gpu_nodes=63)
    for number in range(1, 64):
        stack.remove(
            f"gpu-{number}", *(key for bit, key in enumerate(CLASSIC) if number >> bit & 1)
        )
    grid = render_text(stack.verify()).split("\n\n")[2].splitlines()
    assert len(grid) < 30
    assert any("more nodes with faults" in line for line in grid)


def test_partial_input_is_said_beside_the_verdict(stack):
    text = render_text(stack.verify_only(stack.items("Pod")))
    assert text.startswith("HEALTHY  2 of 2 GPU nodes ready. Not fully checked: node and operator.")


def test_foreign_text_stays_text_and_secrets_stay_out(stack):
    hostile = "x; touch pwned \x1b[2J'\nHEALTHY {c.node}"
    stack.add_gpu_node(hostile)
    stack.break_driver(hostile)
    stack.add_event(stack.pods["driver", hostile], "Failed", "via http://bob:hunter2@proxy \x07")
    report = stack.verify()
    for output in (render_text(report), report.to_json()):
        assert not re.search(r"hunter2|[\x00-\x09\x0b-\x1f]|^HEALTHY", output, re.MULTILINE)
    words = shlex.split(report.findings[0].remedy.splitlines()[-1])
    assert words[4] == "nvidia-driver-daemonset-x; touch pwned ' HEALTHY {c.node}"
