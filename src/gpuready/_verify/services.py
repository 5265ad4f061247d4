"""Judges what exists once in a cluster: the Operator, its policy, NFD's master and their kin."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gpuready._model.objects import ClusterPolicy, DaemonSet, GPUCluster, Pod, condition
from gpuready._model.times import latest
from gpuready._stack.nodes import DEPLOY
from gpuready._stack.parts import NFD_MASTER, NFD_WORKER, OPERANDS, OPERATOR, SERVICES, Part
from gpuready._verify import causes
from gpuready._verify.case import Case, main_log, ready_cell
from gpuready._verify.faults import DISABLED, OK, UNKNOWN, Cell, Fault


@dataclass(frozen=True)
class Services:
    cells: Mapping[Part, Cell]
    policy: Cell
    # Broken when no NFD worker exists anywhere.
    nfd_install: Cell

    @property
    def operator_links(self) -> tuple[Cell, Cell]:
        return self.cells[OPERATOR], self.policy

    @property
    def nfd_master(self) -> Cell:
        return self.cells.get(NFD_MASTER, UNKNOWN)


def judge_services(case: Case, hosts: Mapping[str, Cell]) -> Services:
    cells = {part: cell for part in SERVICES if (cell := _service(case, part, hosts))}
    installed = OPERATOR in cells
    operator = cells.setdefault(OPERATOR, UNKNOWN if installed else _absent_operator(case))
    # Without the Operator there is no bundled NFD either, and one install mends both.
    nfd = _nfd_install(case, () if installed else (operator,))
    return Services(cells, _policy(case, operator), nfd)


def _service(case: Case, part: Part, hosts: Mapping[str, Cell]) -> Cell | None:
    if pods := case.inventory.pods.get(part):
        fault = case.pod_fault(part, pods)
        if not (fault and fault.pod):
            return ready_cell(pods)
        if host := hosts.get(fault.pod.node):
            return case.settle(replace(fault, independent=False) if host.fault else fault, [host])
        if hosts and all(host.fault for host in hosts.values()):
            return case.settle(replace(fault, independent=False), list(hosts.values()))
        return case.settle(fault)
    controller = next(iter(case.inventory.controllers.get(part, ())), None)
    if controller is None:
        return None
    status, created = controller.status, controller.metadata.creation_timestamp
    fault = Fault(
        cause=causes.POD_MISSING,
        component=part.component,
        absent=True,
        part=part,
        controller=controller,
    )
    if controller.spec.replicas == 0:
        needed = part in (OPERATOR, NFD_MASTER)
        return case.settle(replace(fault, cause=causes.SCALED_TO_ZERO)) if needed else DISABLED
    if case.sees_all_pods(part):
        refusal = condition(status.conditions, "ReplicaFailure").message
        return case.settle(replace(fault, since=created, facts=(refusal,)))
    # An object with no creation time is a manifest, and says nothing about any cluster.
    if created and not (status.ready_replicas or status.number_ready):
        return case.settle(replace(fault, cause=causes.CONTROLLER_SHORT, since=created))
    return UNKNOWN


def _absent_operator(case: Case) -> Cell:
    snapshot, inventory = case.snapshot, case.inventory
    traces = (
        inventory.namespaces
        or inventory.policy
        or any(label.startswith(DEPLOY) for n in case.seen_nodes.values() for label in n.labels)
    )
    all_namespaces = case.seen_nodes and any(
        pod.namespace == "kube-system" for pod in snapshot.all(Pod)
    )
    if snapshot.gap(Pod) or not (snapshot.whole or (all_namespaces and not traces)):
        return UNKNOWN
    facts = ["no Deployment or pod of the Operator in any namespace"]
    if policy := inventory.policy:
        facts.append(f"{policy.reference.kind} {policy.name} exists, with nothing to serve it")
    fault = Fault(
        cause=causes.OPERATOR_NOT_INSTALLED, component="operator", absent=True, facts=tuple(facts)
    )
    return case.settle(fault)


def _nfd_install(case: Case, upstream: tuple[Cell, ...]) -> Cell:
    inventory, snapshot = case.inventory, case.snapshot
    if NFD_WORKER in inventory.pods or NFD_WORKER in inventory.controllers:
        return OK
    facts = []
    if snapshot.whole and not snapshot.gap(Pod):
        facts.append("no NFD worker pod or DaemonSet in any namespace")
    if case.seen_nodes and not case.nfd_has_labelled and inventory.namespaces:
        facts.append("no node has a feature.node.kubernetes.io label")
    policy = inventory.policy
    if policy and condition(policy.status.conditions, "Ready").reason == "NFDLabelsMissing":
        facts.append(f"{policy.name} says ready, but with the reason NFDLabelsMissing")
    if not facts:
        return UNKNOWN
    fault = Fault(cause=causes.NFD_NOT_INSTALLED, component="nfd", absent=True, facts=tuple(facts))
    return case.settle(fault, upstream)


def _policy(case: Case, operator: Cell) -> Cell:
    inventory, snapshot = case.inventory, case.snapshot
    operands_seen = any(p in inventory.pods or p in inventory.controllers for p in OPERANDS)
    policy = inventory.policy
    if policy is None:
        if operands_seen or snapshot.gap(ClusterPolicy) or snapshot.gap(GPUCluster):
            return UNKNOWN
        facts = ("the cluster has no ClusterPolicy and no GPUCluster",)
        fault = Fault(
            cause=causes.POLICY_MISSING, component="operator", since=operator.ready_at, facts=facts
        )
        return case.settle(fault, [operator])

    healthy = Cell("ok", ready_at=policy.metadata.creation_timestamp)
    if policy.status.state != "notReady":
        return healthy
    error = condition(policy.status.conditions, "Error")
    fault = Fault(
        cause=causes.POLICY_NOT_READY,
        component="operator",
        since=latest(found.last_transition_time for found in policy.status.conditions),
        log=main_log(inventory.pods.get(OPERATOR, ())),
        facts=(f"{policy.name} is notReady", error.message),
    )
    if not operands_seen and snapshot.gap(DaemonSet):
        return case.settle(fault, [operator])
    # The status lags and lists victims, so beside the pods it only adds the Operator's own errors.
    if error.status == "True" and error.reason != "OperandNotReady":
        return replace(healthy, fault=replace(fault, severity="warning"))
    return healthy
