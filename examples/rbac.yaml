# All that `gpuready verify` needs. Bind it with:
#   kubectl create clusterrolebinding gpuready-verify --clusterrole gpuready-verify --user NAME
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gpuready-verify
rules:
- apiGroups: [""]
  resources: [nodes, pods, events]
  verbs: [list]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
- apiGroups: [apps]
  resources: [daemonsets, deployments]
  verbs: [list]
- apiGroups: [nvidia.com]
  resources: [clusterpolicies, gpuclusters, nvidiadrivers]
  verbs: [list]
- apiGroups: [resource.k8s.io]
  resources: [resourceslices]
  verbs: [list]
