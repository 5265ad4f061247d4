"""Judges a node as a host: whether it is up, whether NFD sees it, and why a pod is not on it."""

from dataclasses import replace

from gpuready._model.objects import Node, condition
from gpuready._model.times import latest
from gpuready._stack import nodes
from gpuready._stack.parts import NFD_WORKER, OPERATOR, Part
from gpuready._stack.placement import is_passing, selects
from gpuready._verify import causes
from gpuready._verify.case import Case, main_log, ready_cell
from gpuready._verify.faults import DISABLED, UNKNOWN, Cell, Fault
from gpuready._verify.services import Services


def judge_host(case: Case, node: Node) -> Cell:
    if nodes.is_leaving(node):
        facts = (f"{node.name} is marked for deletion",)
        leaving = Fault(
            cause=causes.NODE_LEAVING, component="node", severity="info", node=node, facts=facts
        )
        return Cell("disabled", leaving)
    ready = condition(node.status.conditions, "Ready")
    if not ready.status:
        return UNKNOWN
    if ready.status == "True":
        return Cell("ok", ready_at=ready.last_transition_time)
    fault = Fault(
        cause=causes.NODE_NOT_READY,
        component="node",
        since=ready.last_transition_time,
        node=node,
        facts=(f"{node.name}: Ready is {ready.status} ({ready.reason})", ready.message),
    )
    if nodes.has_gpu_label(node):
        matters = not nodes.is_opted_out(node)
    else:
        matters = not (nodes.has_nfd_labels(node) or _needs_no_worker(node))
    return case.settle(fault) if matters else Cell("failed", replace(fault, severity="warning"))


def behind(host: Cell) -> Cell:
    """The state of anything on a node that is down or leaving. Its pods' statuses are stale."""
    return DISABLED if host.state == "disabled" else Cell("blocked", host.fault)


def judge_nfd_worker(case: Case, node: Node, host: Cell, services: Services) -> Cell:
    pods = case.pods_by_node.get(node.name, {}).get(NFD_WORKER, ())
    if not pods and nodes.cannot_run_operands(node):
        return DISABLED
    if host.fault:
        return behind(host)
    upstream = [host, services.nfd_master]
    if pods:
        if fault := case.pod_fault(NFD_WORKER, pods, node):
            return case.settle(fault, upstream)
        worker = ready_cell(pods)
    elif services.nfd_install.fault:
        return Cell("missing", services.nfd_install.fault)
    elif case.sees_all_pods(NFD_WORKER) and not looks_filtered_out(case, node):
        fault = absence(case, NFD_WORKER, node)
        if nodes.is_control_plane(node):
            return Cell("disabled", replace(fault, severity="info"))
        return case.settle(fault, [host])
    else:
        worker = UNKNOWN

    if pods:
        labels_due = case.nfd_labels_every_node or not case.nfd_has_labelled
    else:
        labels_due = case.nfd_labels_every_node and not _needs_no_worker(node)
    if not labels_due or node.name not in case.seen_nodes or _is_discovered(node):
        return worker
    fault = Fault(
        cause=causes.NFD_LABELS_MISSING,
        component="nfd",
        since=latest([worker.ready_at, host.ready_at]),
        part=NFD_WORKER,
        node=node,
        log=main_log(pods),
        facts=(f"{node.name} has no feature.node.kubernetes.io label",),
    )
    return case.settle(fault, upstream)


def looks_filtered_out(case: Case, node: Node) -> bool:
    """GPUs are on offer, so a plugin runs there, yet the input has no pod at all on the node."""
    return (
        not case.snapshot.whole
        and not case.pods_by_node.get(node.name)
        and any(nodes.gpu_resources(node.status.allocatable).values())
    )


def absence(case: Case, part: Part, node: Node) -> Fault:
    """Why a node that should have this part's pod has none."""
    controllers = case.inventory.controllers.get(part, ())
    fitting = [found for found in controllers if selects(found.spec.template.spec, node)]
    controller = next(iter(fitting or controllers), None)
    fault = Fault(
        cause=causes.POD_MISSING,
        component=part.component,
        since=latest(found.metadata.creation_timestamp for found in fitting)
        or condition(node.status.conditions, "Ready").last_transition_time,
        absent=True,
        part=part,
        node=node,
        controller=controller,
        facts=(f"{node.name} has no {part.title} pod",),
    )
    if controller and not fitting and part is NFD_WORKER:
        facts = (f"DaemonSet {controller.name} does not select {node.name}",)
        return replace(fault, cause=causes.NFD_WORKER_EXCLUDED, since=None, facts=facts)
    if not fitting and part is not NFD_WORKER and (controller or case.sees_all_daemon_sets()):
        others = (f"DaemonSet {found.name} selects other nodes" for found in controllers)
        log = main_log(case.inventory.pods.get(OPERATOR, ()))
        return replace(fault, cause=causes.NO_DAEMON_SET, log=log, facts=(*fault.facts, *others))

    taints = case.taints_against(part, node)
    facts_of_taints = tuple(f"{node.name} has the taint {taint}" for taint in taints)
    fault = replace(fault, facts=(*facts_of_taints, *fault.facts))
    if lasting := tuple(taint for taint in taints if not is_passing(taint)):
        fault = replace(fault, since=None, independent=True, taints=lasting)
        if part is NFD_WORKER:
            return replace(fault, cause=causes.NFD_WORKER_TAINT)
        return replace(fault, cause=causes.OPERAND_TAINT, component="operator")
    return fault


def _is_discovered(node: Node) -> bool:
    return nodes.has_nfd_labels(node) or nodes.has_gpu_label(node)


def _needs_no_worker(node: Node) -> bool:
    return nodes.is_control_plane(node) or nodes.cannot_run_operands(node)
