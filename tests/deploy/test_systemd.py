"""The unit: by systemd-analyze, and for real in an emulated machine that has no network."""

import re
import shutil

from tools import DEPLOY, RINGS, ROOT, assert_rings, output, run

DROP_IN = re.search(r"```ini\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[1]

# The machine's first serial port is its console; the second takes the picture.
SCENARIO = f"""
set -ex
trap 'journalctl --unit radiald; systemctl poweroff --force' EXIT
await() {{ for _ in $(seq 120); do "$@" && return; sleep 1; done; false; }}
property() {{ systemctl show --value --property "$1" radiald; }}

systemd-analyze verify radiald.service >/tmp/findings 2>&1
test ! -s /tmp/findings
dpkg --install /radiald.deb
test "$(property ActiveState)" = inactive

echo secret >/etc/radiald.token
echo 0123456789abcdef >/etc/radiald.key
chmod 600 /etc/radiald.token /etc/radiald.key
mkdir /etc/systemd/system/radiald.service.d
cat >/etc/systemd/system/radiald.service.d/token.conf <<END
{DROP_IN}END
systemctl daemon-reload
systemctl enable --now radiald
await radiald health
test "$(stat --format %u "/proc/$(property MainPID)")" != 0
systemctl show --value --property DeviceAllow radiald | grep -Fx 'char-nvidia* rwm'
url='localhost:8080/v1/render?{"&".join(RINGS)}'
test "$(curl --silent --output /dev/null --write-out '%{{http_code}}' "$url")" = 401
echo 1,1 >/srv/radiald-sources/one.csv
curl --fail --header 'Authorization: Bearer secret' --output /dev/null "$url&points=source:one.csv"
signed=$(radiald sign width=2 f=r --signing-key-file /etc/radiald.key)
curl --fail --output /dev/null "localhost:8080$signed"
printf '_=%0*d' $(((32 << 20) - 2)) 0 |
    curl --fail --header 'Authorization: Bearer secret' --data-binary @- --output /dev/null "$url"

kill -KILL "$(property MainPID)"
await radiald health
test "$(property NRestarts)" = 1
stty --file /dev/ttyS1 raw
curl --fail --header 'Authorization: Bearer secret' --output /dev/ttyS1 "$url"

systemctl stop radiald
test "$(property Result) $(property ExecMainStatus)" = "success 0"
systemctl start radiald
dpkg --purge radiald
test "$(property ActiveState)" = inactive
test -z "$(find /etc/systemd -name radiald.service)"
echo "The scenario ran to its end"
"""


def test_the_manuals_drop_in_has_no_specifier_that_an_older_systemd_would_skip():
    assert "RADIALD_TOKEN_FILE=/run/credentials/radiald.service/" in DROP_IN and "%" not in DROP_IN


def test_systemd_analyze_rates_the_unit_as_well_confined(record_property):
    unit = DEPLOY / "radiald.service"
    report = output("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)
    record_property("systemd-analyze security", report.splitlines()[-1])


def test_the_unit_serves_restarts_and_stops_under_a_real_systemd(package, bare_system, tmp_path):
    root = bare_system.root
    shutil.copy(package, root / "radiald.deb")
    bare_system.install("/radiald.deb", "systemd-sysv", "linux-image-cloud-amd64", "curl", "man-db")
    (root / "scenario").write_text(SCENARIO)
    (root / "etc/systemd/system/scenario.service").write_text(
        "[Unit]\nRequires=basic.target\nAfter=basic.target\n"
        "[Service]\nExecStart=bash /scenario\nStandardOutput=tty\nTTYPath=/dev/ttyS0\n"
    )
    disk = tmp_path / "disk"
    run("mkfs.ext4", "-d", root, disk, "1G")
    (kernel,), (initrd,) = root.glob("boot/vmlinuz-*"), root.glob("boot/initrd.img-*")

    # qemu64 has no AVX, so this also shows that the package runs on any x86-64.
    console = run(
        *("qemu-system-x86_64", "-cpu", "qemu64", "-m", "1G", "-nodefaults", "-display", "none"),
        *("-kernel", kernel, "-initrd", initrd, "-drive", f"file={disk},format=raw,if=virtio"),
        *("-append", "root=/dev/vda rw console=ttyS0 quiet systemd.unit=scenario.service"),
        *("-serial", "stdio", "-serial", f"file:{tmp_path}/rings.png"),
        input=b"",
        timeout=1200,
    ).stdout.decode(errors="replace")
    disk.unlink()
    assert "The scenario ran to its end" in console, console[-6000:]
    assert_rings((tmp_path / "rings.png").read_bytes())
