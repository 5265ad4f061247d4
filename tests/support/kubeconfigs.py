import base64
import json
import sys

import yaml


def encoded(blob):
    return base64.b64encode(blob.bytes()).decode()


def write_kubeconfig(path, cluster, user, name="test"):
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    }
    path.write_text(yaml.safe_dump(config))
    return path


def exec_plugin(folder, *statuses, version="v1", **settings):
    """A user whose plugin hands out each status in turn, and notes each call in `calls`."""
    script = folder / "plugin.py"
    script.write_text(
        f"""
import json, os, pathlib
calls = pathlib.Path({str(folder / "calls")!r})
info = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
with calls.open("a") as file:
    print(json.dumps({{**info, "region": os.environ.get("REGION")}}), file=file)
statuses = {list(statuses)!r}
status = statuses[min(len(calls.read_text().splitlines()), len(statuses)) - 1]
print(json.dumps({{"apiVersion": info["apiVersion"], "kind": "ExecCredential", "status": status}}))
"""
    )
    plugin = {
        "apiVersion": f"client.authentication.k8s.io/{version}",
        "command": sys.executable,
        "args": [str(script)],
        "interactiveMode": "IfAvailable",
    }
    return {"exec": {**plugin, **settings}}


def plugin_calls(folder):
    return [json.loads(line) for line in (folder / "calls").read_text().splitlines()]
