"""K_M in the browser: its slider, the landmark space, and the card of votes."""

from playwright.sync_api import expect


def test_landmarks_follow_the_slider_and_a_card_shows_their_votes(visit):
    visitor = visit("?dataset=xor&size=120&method=K_M")
    page, view = visitor.page, visitor.page.locator("[data-view=landmarks]")
    count = page.locator(".gs-figures b").nth(2)
    with visitor.holding("K_M.n_landmarks") as drag:
        for stop in (1, 5):
            drag(stop)
            expect(count).to_have_text(str(stop + 1))
    expect(view).to_contain_text("Landmark space")
    view.get_by_role("button", name="Weights").click()
    expect(view).to_contain_text("Landmark weights")

    page.locator("[data-view=decision] .gs-canvas canvas").press("ArrowRight")
    expect(page.locator(".gs-votes")).to_contain_text("share of the vote")
    expect(page.locator(".gs-votes button")).to_have_count(9)
    expect(page.locator(".gs-card")).to_be_in_viewport(ratio=0.95)
    page.locator(".gs-card").get_by_role("button", name="Close").click()
    expect(view).to_be_in_viewport(ratio=0.95)
