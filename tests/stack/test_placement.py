"""Our idea of where a DaemonSet puts pods, against the real DaemonSet controller."""

import msgspec

from gpuready._model.objects import Node, Pod, PodSpec
from gpuready._stack.placement import selects, untolerated
from tests.support.control_plane import eventually

NODES = {
    "plain": ({}, []),
    "small": ({"size": "2"}, [("dedicated", "ml", "PreferNoSchedule")]),
    "large": ({"size": "8"}, [("node.kubernetes.io/unschedulable", "", "NoSchedule")]),
    "ml": ({"size": "many"}, [("dedicated", "ml", "NoSchedule")]),
    "web": ({}, [("dedicated", "web", "NoExecute")]),
    "both": ({}, [("dedicated", "ml", "NoSchedule"), ("spot", "", "NoSchedule")]),
    "down": ({}, [("node.kubernetes.io/not-ready", "", "NoSchedule")]),
}


def requiring(*terms):
    listed = [
        {"matchExpressions": [{"key": "size", "operator": op, "values": vs} for op, *vs in term]}
        for term in terms
    ]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": listed}}
    return {"affinity": {"nodeAffinity": required}, "tolerations": [{"operator": "Exists"}]}


SPECS = [
    {},
    {"nodeSelector": {"size": "8"}},
    {"tolerations": [{"operator": "Exists"}]},
    {"tolerations": [{"operator": "Exists", "effect": "NoSchedule"}]},
    {"tolerations": [{"key": "dedicated", "operator": "Exists"}]},
    {"tolerations": [{"key": "dedicated", "value": "ml"}, {"key": "spot"}]},
    {"tolerations": [{"key": "dedicated", "value": "web", "effect": "NoSchedule"}]},
    requiring([("Gt", "4")]),
    requiring([("Lt", "4")], [("DoesNotExist",)]),
    requiring([("NotIn", "2")]),
    requiring([("Exists",), ("In", "2", "many")]),
]


def test_placement_agrees_with_kubernetes(plane, stack):
    nodes = []
    for name, (labels, taints) in NODES.items():
        node = stack.add_node(name, worker=False)
        node["metadata"]["labels"] = labels
        for taint in taints:
            stack.taint(name, *taint)
        plane.create(node)
        nodes.append(msgspec.convert(node, Node))
    expected = set()
    for number, spec in enumerate(SPECS):
        labels = {"case": str(number)}
        template = {
            "metadata": {"labels": labels},
            "spec": {**spec, "containers": [{"name": "c", "image": "i"}]},
        }
        daemon_set = {"apiVersion": "apps/v1", "kind": "DaemonSet", "status": {}}
        daemon_set["metadata"] = {"name": f"case-{number}", "namespace": "placement"}
        daemon_set["spec"] = {"selector": {"matchLabels": labels}, "template": template}
        plane.create(daemon_set)
        ours = msgspec.convert(spec, PodSpec)
        fits = (n for n in nodes if selects(ours, n) and not untolerated(n, ours.tolerations))
        expected |= {(str(number), node.name) for node in fits}

    pods = "/api/v1/namespaces/placement/pods"

    def settled():
        found = plane.call("GET", "/apis/apps/v1/namespaces/placement/daemonsets")["items"]
        return all(item["status"].get("observedGeneration") for item in found)

    arguments = ["--controllers=daemonset", "--leader-elect=false", "--secure-port=0"]
    with plane.running(
        "kube-controller-manager", f"--kubeconfig={plane.kubeconfig('admin')}", *arguments
    ):
        eventually(settled)
    made = [msgspec.convert(item, Pod) for item in plane.call("GET", pods)["items"]]
    plane.call("DELETE", pods)
    assert {(pod.labels["case"], pod.node) for pod in made} == expected
