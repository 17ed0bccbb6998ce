import re

from playwright.sync_api import expect

from benchmarks.harness import serve, settle
from benchmarks.slider import release
from core.io.links import encode_world
from core.worlds.grid import Grid
from pages.ui.frames_ahead import ROUGH


def slider(page, label):
    return page.locator(f'input[type=range][aria-label="{label}"]')


def count_messages(page):
    """From now on, how many messages the page sends to the server."""
    page.evaluate("""() => {
      window.sent = 0;
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (data) { window.sent++; return send.call(this, data); };
    }""")
    return lambda: page.evaluate("window.sent")


def test_one_press_of_back_leaves_the_app(visit):
    page = visit("rollouts?mode=embed")
    slider(page, "Sharpness β").press("End")
    expect(page).to_have_url(re.compile("beta=50"))
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_change_is_drawn_though_frames_are_asked_for_in_the_same_instant(visit):
    page = visit("rollouts")
    slider(page, "Dimensions D").evaluate("""(range) => {
      const asked = { slider: range.parentElement.input.key, stops: [], rough: true };
      document.querySelector(".stApp").askForFrames(asked);
      range.value = 0;
      range.dispatchEvent(new Event("change"));
    }""")
    expect(page.locator(".wm-note").first).to_contain_text("D = 8,")


def test_a_slider_that_is_let_go_at_once_ends_on_the_picture_of_its_link(visit):
    """Its sentence stays the same, so only the page's script can take a rough frame's away."""
    page, lines = visit("rollouts?seed=77&beta=15"), "(plot) => plot.data.map((line) => line.y)"
    release(page, "Sharpness β", 1)
    expect(page.locator(".wm-say")).not_to_contain_text(ROUGH)
    fresh = visit(page.url.rpartition("/")[2])
    assert "beta=20" in fresh.url
    shown, wanted = (each.locator(".wm-plot").evaluate(lines) for each in (page, fresh))
    assert shown == wanted


def test_play_step_and_scrub_need_no_server(visit):
    page = visit("rollouts")
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")  # the server hears nothing
    readout = page.locator(".wm-player span")
    slider(page, "Scrub: Step").fill("0")
    expect(page.locator(".wm-caption").last).to_have_text("All three start here.")
    page.get_by_role("button", name="One step on").click()
    expect(readout).to_have_text("Step 1")
    slider(page, "Scrub: Step").fill("29")
    page.get_by_role("button", name="Play").click()
    expect(readout).to_have_text("Step 32")


def test_quick_steering_loses_no_move(visit):
    page = visit("rollouts")
    page.get_by_role("button", name="Move up").click()
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"moves=(\d\.){4}0\.2\.2\.1\.3"))  # from step 4
    expect(page.locator(".wm-player span")).to_have_text("Step 9")


def test_a_sweep_redraws_while_the_handle_moves_and_opens_in_rollouts(visit):
    page = visit("sweeps")
    sent, box = count_messages(page), slider(page, "Scrub: β =").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    expect(page.locator(".wm-title").last).to_have_text("At β = 0.5")
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=5)
    expect(page.locator(".wm-title").last).to_have_text("At β = 50")
    assert sent() == 0
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"/sweeps\?.*beta=50"))
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("beta=15"))
    expect(page.locator(".wm-title").last).to_have_text("At β = 15")
    page.get_by_role("button", name="Open in Rollouts").click()
    expect(page).to_have_url(re.compile(r"/rollouts\?.*beta=15"))


def test_picking_training_cells(visit):
    page = visit("unseen?cells=0.0")
    page.locator(".wm-host > svg").first.click()
    expect(page).to_have_url(re.compile(r"cells=0\.0\.4\.4"))
    expect(slider(page, "Training cells")).to_have_attribute("aria-valuetext", "2")


def test_a_shared_link_opens_the_same_page_in_a_new_browser_on_a_new_server(visit):
    page = visit(f"rollouts?world={encode_world(Grid(('..#..', '.....'), slip=0.1))}&seed=77")
    slider(page, "Dimensions D").press("Home")
    expect(page).to_have_url(re.compile("dim=8&"))
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    link = page.locator("[data-testid=stPopoverBody] code").inner_text().split("/", 3)[3]
    settle(page)
    with serve() as fresh:
        other = visit(link, base=fresh.url)
        assert other.locator(".wm-say").inner_text() == page.locator(".wm-say").inner_text()
        expect(slider(other, "Dimensions D")).to_have_attribute("aria-valuetext", "8")


def test_projector_and_embed_modes(visit):
    def type_size(page):
        return page.locator("wm-figure").first.evaluate(
            "e => parseFloat(getComputedStyle(e).fontSize)"
        )

    normal, projector = visit("rollouts"), visit("rollouts?mode=projector")
    assert type_size(projector) > 1.3 * type_size(normal)
    expect(projector.locator(".wm-intro")).to_be_hidden()
    embed = visit("rollouts?mode=embed&controls=beta", width=700)
    expect(embed.locator("wm-slider")).to_have_count(1)
    expect(embed.locator("[data-testid=stSidebar]")).to_be_hidden()
    expect(embed.locator("h1")).to_have_count(0)


def test_what_is_open_follows_a_slider(visit):
    page = visit("rollouts")
    page.get_by_text("The data, and the code that makes it").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("RolloutSettings")
    slider(page, "Dimensions D").press("Home")
    expect(page.get_by_test_id("stCode")).to_contain_text("dim=8,")


def test_the_detour_scrubber_moves_the_sentence_and_survives_a_reload(visit):
    page = visit("coherence?view=detours&steps=30&hidden=16")
    page.get_by_role("button", name="One step back").click()
    expect(page.locator(".wm-caption").first).to_contain_text("At 40% detours")
    expect(page).to_have_url(re.compile(r"detours=0\.4"))
    page.reload()
    expect(page.locator(".wm-player span")).to_have_text("Detours 40%")


def test_a_disabled_button_keeps_a_readable_label(visit):
    page = visit("data")
    page.get_by_role("button", name="Use this world").click()
    done = page.get_by_role("button", name="This is your world now")
    expect(done).to_be_disabled()
    done.blur()
    page.mouse.move(0, 0)
    paper = page.locator(".stApp").evaluate("e => getComputedStyle(e).backgroundColor")
    settle(page)
    expect(done).not_to_have_css("color", paper)
