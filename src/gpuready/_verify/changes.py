"""Driver upgrades and MIG changes, which the Operator records in node labels."""

from collections.abc import Sequence

from gpuready._model.objects import Node, Pod
from gpuready._stack import nodes
from gpuready._verify import causes
from gpuready._verify.case import Case, main_log
from gpuready._verify.faults import OK, Cell, Fault


def upgrade_under_way(node: Node) -> Cell:
    state = node.labels.get(nodes.UPGRADE_STATE, "")
    if not state.endswith("-required") or node.labels.get(nodes.UPGRADE_SKIP) == "true":
        return OK
    fault = Fault(
        cause=causes.UPGRADE_UNDER_WAY,
        component="driver",
        severity="warning",
        progressing=True,
        node=node,
        facts=_label_facts(node, nodes.UPGRADE_STATE),
    )
    # A node that waits for its turn works as before.
    return Cell("ok" if state == "upgrade-required" else "starting", fault)


def upgrade_failure(case: Case, node: Node, upstream: Sequence[Cell]) -> Cell:
    if node.labels.get(nodes.UPGRADE_STATE) != "upgrade-failed":
        return OK
    facts = _label_facts(node, nodes.UPGRADE_STATE)
    fault = Fault(cause=causes.UPGRADE_FAILED, component="driver", node=node, facts=facts)
    return case.settle(fault, upstream)


def mig_change(case: Case, node: Node, manager: Cell, pods: Sequence[Pod]) -> Cell:
    state = node.labels.get(nodes.MIG_STATE)
    if state not in ("pending", "rebooting", "failed") or manager.state == "disabled":
        return OK
    failed = state == "failed"
    fault = Fault(
        cause=causes.MIG_FAILED if failed else causes.MIG_UNDER_WAY,
        component="mig-manager",
        severity="error" if failed else "warning",
        progressing=not failed,
        node=node,
        log=main_log(pods),
        facts=_label_facts(node, nodes.MIG_CONFIG, nodes.MIG_STATE),
    )
    return case.settle(fault, [manager]) if failed or manager.fault else Cell("starting", fault)


def pause(case: Case, node: Node, upstream: Sequence[Cell], *, for_mig: bool) -> Cell:
    """Paused operands wait on the change that paused them. With none under way, they are stuck."""
    fault = Fault(
        cause=causes.MIG_PAUSED if for_mig else causes.OPERANDS_PAUSED,
        component="mig-manager" if for_mig else "driver",
        since=None if for_mig else next((c.ready_at for c in upstream if c.ready_at), None),
        node=node,
        facts=_label_facts(node, *list(nodes.paused_labels(node))[:2]),
    )
    return case.settle(fault, upstream)


def _label_facts(node: Node, *labels: str) -> tuple[str, ...]:
    return tuple(f"{node.name}: {k}={node.labels[k]}" for k in labels if k in node.labels)
