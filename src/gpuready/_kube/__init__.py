"""A small read-only Kubernetes client that takes the kubeconfigs kubectl takes."""
