"""Masks, labels and photographs in the playground."""

import io

import numpy as np
import pytest
import tifffile
from browser import rgba
from harness import wait_for
from numpy.testing import assert_array_equal
from PIL import Image

LABELS = np.kron([[0, 3, 3, 0], [0, 40, 200, 0], [0, 0, 0, 0]], np.ones((10, 10))).astype(np.uint8)
PHOTO = np.random.default_rng(1).integers(40, 255, (30, 40, 3), np.uint8)


def saved(array, format):
    file = io.BytesIO()
    if format == "tiff":
        tifffile.imwrite(file, array, compression="zlib")
    else:
        Image.fromarray(array).save(file, format)
    return file.getvalue()


@pytest.mark.parametrize(
    "name, array, kind, answers",
    [
        ("cells.tiff", LABELS.astype(np.uint16) * 300, "labels", 3),
        ("outline.tiff", (LABELS > 0).astype(np.uint8), "mask", 0),
        ("photo.jpeg", PHOTO, "image", 2),
    ],
)
def test_a_picture_is_taken_as_what_it_seems_and_its_commands_give_the_download(
    page, show, drop, tmp_path, name, array, kind, answers
):
    show(f="u")
    page.click("[value=rings]")
    assert drop(name, saved(array, name.split(".")[1])) == "drawn"
    assert f"{kind}={name}" in page.texts("#settings button")
    assert len([text for text in page.texts("#intake button") if "Keep" not in text]) == answers
    assert page.pixels().shape == (30, 40, 4) and len(np.unique(page.pixels())) > 20
    file = page.download(tmp_path)
    assert_array_equal(rgba(file), page.pixels())
    assert page.run_copied("curl", tmp_path) == file
    (tmp_path / name).unlink()
    assert page.open(page.copy("link")) == "drawn"
    assert page.run_copied("python", tmp_path) == file


def test_labels_are_read_out_and_can_be_taken_as_a_mask_or_an_image_instead(page, show, drop):
    show(f="u", width=40)
    drop("cells.png", saved(LABELS, "png"))
    assert "3 objects" in page.text("#source-reading") and "label 200" in page.point_at(25, 15)
    assert page.choose("An image for the formula") == "drawn"
    assert page.pixels()[15, 20, 0] == 200
    show(f="u", width=40)
    drop("again.png", saved(LABELS, "png"))
    assert page.choose("A mask") == "failed"
    assert "Take it as labels" in page.texts("#problem button")
    assert page.choose("Set threshold=0") == "drawn"
    assert f"{(LABELS > 0).sum()} inside" in page.text("#source-reading")


def test_an_image_joins_a_source_and_a_table_and_curl_pipes_in_all_three(page, show, tmp_path):
    (tmp_path / "photo.png").write_bytes(saved(PHOTO, "png"))
    show(width=40, height=30, points="x,y\n9,9\n", table="0,1\n99,1\n", f="image.r*table(r)")
    page.find("#image-picker").send_keys(str(tmp_path / "photo.png"))
    wait_for(lambda: "photo.png" in page.text("#settings"), "the image")
    assert page.open(page.copy("link")) == "drawn"
    page.assert_shows(PHOTO[..., 0] / 255)
    assert_array_equal(rgba(page.run_copied("curl", tmp_path)), page.pixels())
