"""Your own data: what is uploaded stays, and what is shared or saved is what is on the screen."""

import io
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import settle
from core import read_world

LOG = b"von,tat,nach\n1,go,2\n2,go,3\n3,back,1\n"


def upload(page, name, data):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )
    expect(page.get_by_text(name).first).to_be_visible()
    settle(page)


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the world").click()
    return Path(download.value.path()).read_bytes()


def test_a_bad_file_costs_neither_the_log_nor_its_columns(visit):
    page = visit("data")
    said = page.locator(".wm-say")
    upload(page, "mine.csv", LOG)
    for column, role in (("von", "state"), ("tat", "action"), ("nach", "next state")):
        page.get_by_role("combobox", name=f"“{column}” is").click()
        page.get_by_role("option", name=role, exact=True).click()
        settle(page)
    for name, data in (("photo.png", b"\x89PNG\r\n"), ("odd.txt", b"?!\n..")):
        upload(page, name, data)
        expect(page.get_by_text(f"{name} was not opened")).to_be_visible()
        expect(said).to_contain_text("3 rows, with 3 states and 2 actions")
    assert read_world(saved(page)).actions == ("back", "go")

    pd.DataFrame({"s": [0, 1], "a": "on", "sp": [1, 0]}).to_excel(book := io.BytesIO())
    upload(page, "next.xlsx", book.getvalue())
    expect(said).to_contain_text("2 rows")
    file = saved(page)
    page.get_by_role("button", name="Go back to mine.csv").click()
    expect(said).to_contain_text("3 rows")

    other = visit("data")
    upload(other, "world.txt", file)
    expect(other.locator(".wm-say")).to_contain_text("2 rows, with 2 states and 1 action")


def test_share_carries_the_pasted_maze_and_not_the_log_in_use(visit):
    page = visit("data?example=samples")
    page.get_by_role("button", name="Use this world").click()
    expect(page.get_by_role("button", name="This is your world now")).to_be_visible()
    page.get_by_role("textbox", name="Type or paste").fill("S..#\n.#..\n...G")
    page.get_by_role("button", name="Share").click()
    link = page.get_by_role("dialog").locator("code")
    expect(link).to_contain_text("example=own")
    other = visit(link.inner_text().rpartition("/")[2])
    expect(other.locator(".wm-say")).to_contain_text("This map has 10 open cells")
    page.keyboard.press("Escape")
    assert read_world(saved(page)).grid.rows == ("...#", ".#..", "...G")
