"""A network's way from Train's download to Report's exports, in another visitor's session."""

import csv
import sys

import pytest
from playwright.sync_api import expect

import core
from core.io.links import encode_world

WORLD = encode_world(core.Grid(("..#", "...", "#.."), start=(1, 1)))


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_weights_are_downloaded_uploaded_replaced_exported_and_removed(
    visit, tmp_path, monkeypatch
):
    first, second = (
        downloaded(visit(f"train?v=1&steps=30&{link}"), "Download the weights", tmp_path)
        for link in ("world=world-b&hidden=8", f"world={WORLD}&hidden=8&seed=4")
    )
    page = visit(f"report?v=1&steps=30&world={WORLD}&hidden=8&seed=4")
    verdicts = page.locator(".wm-strip").inner_text()

    page = visit("report?view=upload&steps=10&hidden=2")
    said, chooser = page.locator(".wm-say"), page.locator("input[type=file]")
    for file in (first, second):
        chooser.set_input_files(file)
        expect(said).to_contain_text(f"The model in {file.name}", ignore_case=True)
    chooser.set_input_files({"name": "bad.npz", "mimeType": "application/zip", "buffer": b"no"})
    expect(page.get_by_role("alert")).to_contain_text("bad.npz was not opened")
    expect(said).to_contain_text(second.name)
    expect(page.locator(".wm-strip")).to_have_text(verdicts, use_inner_text=True)

    page.get_by_text("The data, and the code that makes it").click()
    table = downloaded(page, "Download the whole result", tmp_path)
    rows, scope = list(csv.DictReader(table.read_text("utf-8").splitlines())), {}
    monkeypatch.setitem(sys.modules, "wmlab.core", core)
    monkeypatch.chdir(tmp_path)
    exec(page.locator("code", has_text="examine_file").text_content(), scope)
    means = [float(row["mean"]) if row["mean"] else None for row in rows]
    assert means == pytest.approx(scope["result"].table()["mean"], abs=0.005)
    settings = [rows[0][f"setting_{name}"] for name in ("file", "world", "task", "seed")]
    assert settings == [second.name, WORLD, "moves", "4"] and "setting_steps" not in rows[0]

    page.get_by_text("Three tests", exact=True).click()
    expect(said).to_contain_text("RNN")
    page.get_by_text("Your own model", exact=True).click()
    page.get_by_role("button", name="Remove the file").click()
    expect(page.get_by_text("Weights from Train take")).to_be_visible()
    expect(said).to_have_count(0)
