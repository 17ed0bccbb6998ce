from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.harness import settle
from core.io.links import decode_world, encode_world
from core.io.world_file import from_text
from core.worlds.grid import Grid

BLANK = f"draw?world={encode_world(Grid(('.......',) * 4))}"


def point(page, row, col):
    box = page.locator(".wm-paintable").bounding_box()
    size = (box["width"] - 8) / 7
    return box["x"] + 4 + (col + 0.5) * size, box["y"] + 4 + (row + 0.5) * size


def drag(page, *points):
    page.mouse.move(*points[0])
    page.mouse.down()
    for each in points[1:]:
        page.mouse.move(*each)
    page.mouse.up()


def saved(page):
    """The grid that Python holds, read from the link once every stroke is acknowledged."""
    page.wait_for_function("document.querySelector('wm-figure').events.length === 0")
    settle(page)
    return decode_world(parse_qs(urlsplit(page.url).query)["world"][0])


def test_quick_strokes_all_arrive_and_survive_a_reload_and_reach_rollouts(visit):
    page = visit(BLANK)
    strokes = [[point(page, 0, 0), point(page, 0, 6)], *([point(page, 2, c)] for c in range(6))]
    for stroke in [*strokes, [point(page, 3, 0)]]:
        drag(page, *stroke)
    rows = ("#######", ".......", "######.", "#......")
    assert saved(page).rows == rows
    page.reload()
    expect(page.locator(".wm-paintable")).to_have_attribute("data-rows", "/".join(rows))
    page.get_by_role("link", name="Rollouts", exact=True).click()
    expect(page.locator(".st-key-stage")).to_contain_text("of 56 possible moves")


def test_brushes_undo_and_clear(visit):
    page = visit(BLANK)
    for brush, col in (("Color b", 0), ("Hole", 1), ("Start", 2), ("Goal", 3)):
        page.get_by_role("button", name=brush, exact=True).click()
        drag(page, point(page, 0, col))
    page.get_by_role("button", name="Undo").click()
    drawn = saved(page)
    assert (drawn.rows[0], drawn.start) == ("bH.....", (0, 2))
    page.get_by_role("button", name="Clear", exact=True).click()
    assert saved(page) == Grid((".......",) * 4)
    page.get_by_role("button", name="Undo").click()
    assert saved(page) == drawn


def test_painting_by_keyboard(visit):
    page = visit(BLANK)
    page.get_by_role("application").focus()
    for key in (
        "ArrowDown",
        "Space",
        "ArrowRight",
        "ArrowRight",
        "Shift+ArrowRight",
        "c",
        "Shift+ArrowDown",
    ):
        page.keyboard.press(key)
    assert saved(page).rows[1:3] == ("#.##...", "...#...")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_painting_by_finger_on_a_phone(visit):
    page = visit(BLANK, width=360, has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    for kind, row in (("touchStart", 0), ("touchMove", 1), ("touchMove", 3), ("touchEnd", None)):
        points = [] if row is None else [dict(zip("xy", point(page, row, 2), strict=True))]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert saved(page).rows == ("..#....",) * 4
    expect(page.locator(".wm-note", has_text="open cells")).to_contain_text("8 cells cut off")


def test_a_saved_file_opens_and_a_damaged_one_keeps_the_drawing(visit, tmp_path):
    grid = Grid(("a#.", "..G"), start=(1, 0), wrap=True, slip=0.1)
    page = visit(f"draw?world={encode_world(grid)}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the world").click()
    text = download.value.path().read_text()
    assert from_text(text) == grid

    page = visit("draw")
    page.get_by_role("button", name="Open a file").click()
    for name, content in (("good.txt", text), ("damaged.txt", text.replace("..G", ".G"))):
        (tmp_path / name).write_text(content)
        page.locator("input[type=file]").set_input_files(tmp_path / name)
        expect(page.locator(".wm-paintable")).to_have_attribute("data-rows", "a#./..G")
    expect(page.get_by_role("alert")).to_contain_text("Your drawing is unchanged")
    assert saved(page) == grid
