"""The site, in Chromium."""

from xml.sax.saxutils import quoteattr

from playwright.sync_api import expect

from assay.forms import build_estate
from tests.forms.estate.estates import broken_links, contents, read_rows, trigger, write
from tests.forms.sources.exports import form


def test_every_link_of_the_example_resolves(example_estate):
    assert broken_links(example_estate) == []


def test_a_forms_screenshot_is_held_in_its_page(example_estate):
    assert b'<img src="data:image/png' in (example_estate / "modules/rentals.html").read_bytes()


def test_a_link_to_nowhere_is_seen(tmp_path):
    page = '<p id="a"><a href="#a"></a><a href="#b"></a><a href="gone.html"></a>'
    write(tmp_path, {"index.html": page, "assets/search.js": ""})
    assert broken_links(tmp_path) == [("index.html", "#b"), ("index.html", "gone.html")]


def test_search_click_an_item_and_follow_calls(page, example_estate):
    page.goto((example_estate / "index.html").as_uri())
    page.get_by_role("combobox").fill("rental contracts")
    page.get_by_role("option").first.click()
    page.click('.control[data-item="o-RENTAL.CLIENT_ID"]')
    card = page.locator(".item:visible")
    for words in ("RENTAL.CLIENT_ID NUMBER(8)", "Effective", "LOV_CLIENTS", "There is no client"):
        expect(card).to_contain_text(words)
    card.get_by_role("link", name="WHEN-VALIDATE-ITEM", exact=True).click()
    page.locator(".unit:target").get_by_role("link", name="msg.fail").click()
    expect(page.locator("h1")).to_have_text("RENTLIB")
    expect(page.locator(".source :target")).to_contain_text("PROCEDURE fail")
    expect(page.locator(".source :target")).to_be_in_viewport()
    page.go_back()
    page.locator(".unit:target").get_by_role("link", name="client", exact=True).click()
    expect(page.locator("h1")).to_have_text("CLIENT")
    page.get_by_role("link", name="Form calls").click()
    page.locator('.node[data-name="CLIENTS"]').click()
    expect(page.locator(".heading")).to_contain_text("form/clients_fmb.xml")


def test_the_keyboard_alone_gets_to_an_item_on_another_tab_page(page, example_estate):
    page.goto((example_estate / "index.html").as_uri())
    page.keyboard.press("/")
    page.keyboard.type("payment.method")
    expect(page.get_by_role("option")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tab", name="Payments")).to_have_attribute("aria-selected", "true")
    expect(page.locator(":focus")).to_have_attribute("data-item", "o-PAYMENT.METHOD")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".item:focus h2")).to_have_text("Amount")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_attribute("data-item", "o-PAYMENT.AMOUNT")


def test_lists_sort_and_narrow_to_a_column(page, example_estate):
    page.goto((example_estate / "answers/modules.html").as_uri())
    for first in ("RENTALS", "CLIENTS"):
        page.get_by_role("button", name="Items").click()
        expect(page.locator("tbody a").first).to_have_text(first)
    page.goto((example_estate / "tables/equipment.html").as_uri())
    page.locator("#column-DAILY_RATE").get_by_role("link", name="Where used").click()
    expect(page.locator("#uses tbody tr:visible")).to_have_count(1)
    expect(page.locator("#uses tbody tr:visible")).to_contain_text("RG_EQUIPMENT")


def test_dark_mode_is_dark(page, example_estate):
    page.goto((example_estate / "modules/rentals.html").as_uri())
    for scheme, colour in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(14, 18, 24)")):
        page.emulate_media(color_scheme=scheme)
        field = page.locator('.control[data-item="o-RENTAL.DUE_DATE"]')
        expect(field).to_have_css("background-color", colour)


def test_users_text_stays_text_and_names_steer_no_file(page, tmp_path):
    odd = "=</script><img src=x onerror=oops()><!--connections-->\"&'"
    text, name = quoteattr(odd), "../../<B>É"
    item = f'<Item Name="I$#" CanvasName="C" Prompt={text} Width="9" Height="9"/>'
    code = trigger(f"MESSAGE(q'[{odd}]'); DELETE FROM \"../<i>\"; -- {odd}")
    body = f'<Block Name="É">{item}</Block><Canvas Name="C"/>{code}'
    source = write(
        tmp_path / "in", {"a b_fmb.xml": form(body, quoteattr(name)[1:-1], f"Title={text}")}
    )
    out = tmp_path / "deep" / "down" / "out"
    assert build_estate([source], out).compiled == [name]
    assert [path for path in contents(tmp_path / "deep") if not path.startswith("down/out/")] == []
    assert broken_links(out) == []
    assert read_rows(out / "fields.csv")[0]["label"] == f"'{odd}"
    page.goto((out / "index.html").as_uri())
    page.get_by_role("combobox").fill("I$#")
    page.get_by_role("option").first.click()
    for selector in ("h1", ".prompt", ".item:visible h2"):
        expect(page.locator(selector)).to_have_text(odd)
    expect(page.locator(".source")).to_contain_text(f"-- {odd}")
    assert page.locator("img").count() == 0
