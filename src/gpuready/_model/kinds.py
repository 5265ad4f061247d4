"""Where the API serves each kind that we read."""

from dataclasses import dataclass

from gpuready._model import objects


@dataclass(frozen=True)
class Kind:
    group: str
    versions: tuple[str, ...]
    plural: str

    @property
    def resource(self) -> str:
        """As RBAC and kubectl spell it."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


KINDS: dict[type[objects.Object], Kind] = {
    objects.Node: Kind("", ("v1",), "nodes"),
    objects.Pod: Kind("", ("v1",), "pods"),
    objects.Event: Kind("", ("v1",), "events"),
    objects.DaemonSet: Kind("apps", ("v1",), "daemonsets"),
    objects.Deployment: Kind("apps", ("v1",), "deployments"),
    objects.ClusterPolicy: Kind("nvidia.com", ("v1",), "clusterpolicies"),
    objects.GPUCluster: Kind("nvidia.com", ("v1alpha1",), "gpuclusters"),
    objects.NVIDIADriver: Kind("nvidia.com", ("v1alpha1",), "nvidiadrivers"),
    objects.ResourceSlice: Kind("resource.k8s.io", ("v1", "v1beta2", "v1beta1"), "resourceslices"),
}
