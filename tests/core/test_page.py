from assay.core import page as shell

HOSTILE = "</script></title><b id=injected><!--\u2028"


def test_title_and_data_stay_text_in_a_browser(page, tmp_path):
    html = shell.page(HOSTILE, "<p>body</p>", script=f"data = {shell.script_json(HOSTILE)};")
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.title() == page.evaluate("data") == HOSTILE
    assert page.locator("#injected").count() == 0
