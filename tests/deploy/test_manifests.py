"""Kubernetes and Compose, each judged by its own tool."""

import functools
import json
import os
import re
import shutil
import subprocess

import pytest
import yaml
from harness import wait_for
from tools import CONDA, DEPLOY, ROOT, run, server


@pytest.fixture
def kubectl(own_network, tmp_path):
    """A real API server, whose default namespace warns of a pod that is not restricted."""
    key, tokens = tmp_path / "key.pem", tmp_path / "tokens.csv"
    run("openssl", "genrsa", "-out", key, "2048")
    tokens.write_text("checks,admin,1,system:masters\n")
    etcd = [CONDA / "etcd", f"--data-dir={tmp_path}/etcd"]
    api = [
        CONDA / "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/24",
        "--service-account-issuer=checks",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        f"--token-auth-file={tokens}",
        f"--cert-dir={tmp_path}",
    ]
    client = [
        CONDA / "kubectl",
        f"--kubeconfig={os.devnull}",
        "--server=https://127.0.0.1:6443",
        "--token=checks",
        f"--certificate-authority={tmp_path}/apiserver.crt",
        f"--cache-dir={tmp_path}/cache",
        "--warnings-as-errors",
    ]
    label = [*client, "label", "namespace/default", "pod-security.kubernetes.io/warn=restricted"]
    with server(tmp_path / "etcd.log", *etcd), server(tmp_path / "api.log", *api):
        wait_for(lambda: subprocess.run(label, capture_output=True).returncode == 0, "the API")
        yield functools.partial(run, *client)


@pytest.mark.parametrize("overlay", ["cpu", "gpu", "cpu-open", "gpu-open"])
def test_an_api_server_takes_the_manifests_with_no_warning(kubectl, overlay, record_property):
    backend, gpus = ("cuda", "1") if "gpu" in overlay else ("cpu", None)
    unconfined = kubectl("create", "deployment", "unconfined", "--image=none", status=1)
    assert b"PodSecurity" in unconfined.stderr

    applied = kubectl("apply", "--kustomize", DEPLOY / "kubernetes" / overlay, "--output=json")
    assert applied.stderr == b""
    specs = {item["kind"]: item["spec"] for item in json.loads(applied.stdout)["items"]}
    pod = specs["Deployment"]["template"]
    assert specs["Service"]["selector"] == pod["metadata"]["labels"]
    assert specs["PodDisruptionBudget"]["selector"]["matchLabels"] == pod["metadata"]["labels"]
    assert specs["HorizontalPodAutoscaler"]["scaleTargetRef"]["name"] == "radiald"
    (container,) = pod["spec"]["containers"]
    assert container["env"] == [{"name": "RADIALD_BACKEND", "value": backend}]
    assert container["resources"]["limits"].get("nvidia.com/gpu") == gpus
    (mount,), (volume,) = container["volumeMounts"], pod["spec"]["volumes"]
    assert mount == {"name": volume["name"], "mountPath": container["args"][-1], "readOnly": True}
    secrets = [each["secretRef"] for each in container["envFrom"] if "secretRef" in each]
    assert secrets == ([] if "open" in overlay else [{"name": "radiald"}])
    version = json.loads(kubectl("get", "--raw=/version").stdout)["gitVersion"]
    record_property(f"Kubernetes for the {overlay} overlay", version)


def test_the_manuals_overlay_names_an_image_and_a_volume_of_sources(tmp_path):
    manual = (ROOT / "docs/deploying.md").read_text()
    shutil.copytree(DEPLOY / "kubernetes", tmp_path, dirs_exist_ok=True)
    (tmp_path / "mine").mkdir()
    overlay = "".join(re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL))
    (tmp_path / "mine/kustomization.yaml").write_text(overlay)
    items = yaml.safe_load_all(run(CONDA / "kubectl", "kustomize", tmp_path / "mine").stdout)
    (pod,) = [item["spec"]["template"]["spec"] for item in items if item["kind"] == "Deployment"]
    assert pod["containers"][0]["image"].startswith("YOUR_REGISTRY/")
    claim = {"claimName": "YOUR_CLAIM", "readOnly": True}
    assert pod["volumes"] == [{"name": "sources", "persistentVolumeClaim": claim}]


def compose(*files, **env):
    flags = [f"--file={DEPLOY / file}" for file in files]
    result = run(CONDA / "docker-compose", *flags, "config", "--format=json", env=env)
    assert result.stderr == b""
    return json.loads(result.stdout)["services"]


def test_compose_publishes_only_nginx_on_loopback_and_passes_the_secrets_on():
    services = compose(
        "compose.yaml", RADIALD_TOKEN="secret", RADIALD_SIGNING_KEY="key", RADIALD_CORS="*"
    )
    assert services["radiald"]["environment"]["RADIALD_SIGNING_KEY"] == "key"
    assert services["nginx"]["environment"] == {"RADIALD_CORS": "*"}
    assert services["radiald"]["deploy"]["replicas"] == 2
    assert services["radiald"]["environment"]["RADIALD_TOKEN"] == "secret"
    assert "ports" not in services["radiald"]
    assert [port["host_ip"] for port in services["nginx"]["ports"]] == ["127.0.0.1"]


@pytest.mark.parametrize("env, source", [({}, "no-sources"), ({"SOURCES": "/data"}, "/data")])
def test_compose_mounts_the_sources_read_only(env, source):
    radiald = compose("compose.yaml", "compose.gpu.yaml", **env)["radiald"]
    (volume,) = radiald["volumes"]
    assert (volume["source"], volume["read_only"]) == (source, True)
    assert volume["target"] == radiald["environment"]["RADIALD_SOURCES"]


def test_the_gpu_variant_of_compose_asks_for_one_gpu_and_insists_on_it():
    radiald = compose("compose.yaml", "compose.gpu.yaml", GPU="3")["radiald"]
    (device,) = radiald["deploy"]["resources"]["reservations"]["devices"]
    assert device["device_ids"] == ["3"]
    assert radiald["environment"]["RADIALD_BACKEND"] == "cuda"
    assert "RADIALD_TOKEN" in radiald["environment"]
