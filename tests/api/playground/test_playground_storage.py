"""Links and stored uploads: those of earlier versions, and those too large for a link."""

import time

import numpy as np
from browser import RADIUS, rgba
from harness import wait_for
from numpy.testing import assert_array_equal

DAY_MS = 24 * 3600 * 1000
TABLE = "r,v\n0,1\n16,0\n"

# As the playground of commit d288c23 copied them.
LINKS_OF_VERSION_2 = [
    (
        "#f=s%3Dd%2Fhalf%3B%20sign%28s%29%20*%20%280.45%20%2B%200.4*tanh%284*abs%28s%29%2"
        "9%20%2B%200.12*cos%2880*s%29%29&range=-1%2C1&colors=coolwarm&mask=iVBORw0KGgoAAA"
        "ANSUhEUgAAAAoAAAAJAQAAAAAj3YC%2BAAAAFElEQVR4nGNggAE5BiYGBiYGBAAAAk8AIwS1whUAAAAA"
        "SUVORK5CYII%3D",
        {
            "f": "s=d/half; sign(s) * (0.45 + 0.4*tanh(4*abs(s)) + 0.12*cos(80*s))",
            "range": "-1,1",
            "colors": "coolwarm",
            "mask": (
                "iVBORw0KGgoAAAANSUhEUgAAAAoAAAAJAQAAAAAj3YC+AAAAFElEQVR4nGNggAE5BiYGBiYGBAAAAk8A"
                "IwS1whUAAAAASUVORK5CYII="
            ),
        },
    ),
    (
        "#f=-sqrt%28r%29&range=auto&colors=magma&width=512&xy=3%2C2&margin=48&view=5.25%2"
        "C50.9%2C14.25%2C41.9&points=St%C3%A4dte%3Blat%3Blon%0AK%C3%B6ln%3B50%2C9%3B7%0AR"
        "om%3B41%2C9%3B12%2C5%0A",
        {
            "f": "-sqrt(r)",
            "range": "auto",
            "colors": "magma",
            "width": "512",
            "xy": "3,2",
            "margin": "48",
            "view": "5.25,50.9,14.25,41.9",
            "points": "Städte;lat;lon\nKöln;50,9;7\nRom;41,9;12,5\n",
        },
    ),
]

DATABASE = """const request = indexedDB.open("radiald");
    request.onupgradeneeded = () => request.result.createObjectStore("uploads", {keyPath: "key"});
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction("uploads", "readwrite");
    const uploads = transaction.objectStore("uploads");
    const done = new Promise((resolve) => (transaction.oncomplete = resolve));"""


def key_at(days_ago):
    return np.base_repr(int(time.time() * 1000) - days_ago * DAY_MS, 36).lower().zfill(9) + "k3x9"


def store(page, key, data, **members):
    """Writes a record as the playground of commit d288c23 did."""
    record = {"key": key, "text": TABLE, "name": "lens.csv", "isOnDisk": True, **members}
    put = "uploads.put({...arguments[0], bytes: Uint8Array.from(arguments[1])}); await done"
    page.run(f"return (async () => {{{DATABASE} {put}}})()", record, list(data))


def stored(page):
    """The time of each upload's last use."""
    get = "const all = uploads.getAll(); await done; return all.result.map(u => [u.key, u.usedAt])"
    return dict(page.run(f"return (async () => {{{DATABASE} {get}}})()"))


def test_links_of_version_2_open_whole(page, show, cpu_daemon):
    show(f="u")
    for link, values in LINKS_OF_VERSION_2:
        assert page.follow(f"{cpu_daemon.url}/{link}") == "drawn" and not page.shows("#warning")
        assert page.linked() == values
        assert_array_equal(page.pixels(), rgba(cpu_daemon.render(json=values).ok()))


def test_an_upload_of_version_1_opens_and_stays_for_as_long_as_it_is_used(page, show):
    opened, used, unused = key_at(40), key_at(50), key_at(60)
    show(f="u")
    store(page, opened, TABLE.replace("\n", "\r\n").encode("utf-16"))
    store(page, used, TABLE.encode(), usedAt=time.time() * 1000 - 29 * DAY_MS)
    store(page, unused, TABLE.encode())
    assert show(**{"f": "table(r)", "omitted-table": opened}) == "drawn"
    assert page.value("table") == TABLE and "table=@lens.csv" in page.text("#command")
    page.assert_shows(1 - RADIUS / 16)
    assert page.reload() == "drawn"
    wait_for(lambda: unused not in stored(page), "the unused upload to go")
    times = stored(page)
    assert used in times and times[opened] > time.time() * 1000 - DAY_MS


def test_pasted_rows_that_a_link_leaves_out_can_be_saved_and_are_known_again(
    page, show, drop, start_daemon, tmp_path
):
    rows = "id,x,y\n" + "".join(f"{i},{i % 32}.25,{i % 31}.75\n" for i in range(1500))
    page.emulate(1280, 600)
    show(f="r", points="1,1")
    page.paste_on("#stage", rows)
    link = page.copy("link")
    assert page.is_in_view("#share-status")
    assert page.download(tmp_path, "#share-status button", "points.txt") == rows.encode()

    # Another port has a store of its own, as another browser would.
    assert page.open(f"{start_daemon().url}/#{link.split('#')[1]}") == "failed"
    assert drop("other.txt", rows + "0,0,0\n") == "drawn"
    assert "not the file that this link was made with" in page.text("#intake")
    assert page.undo() == "failed"
    assert drop("points.txt", rows) == "drawn" and page.text("#intake") == ""
