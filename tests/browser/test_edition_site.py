"""An edition's site, whose front page lists weeks where the course's own lists parts."""

import shutil
import subprocess

from playwright.sync_api import expect

from tests.browser import website
from tests.coursework.classroom import margins, require
from tests.publish.confirmed import MARGINS

PLAN = """\
title = "Ada's course"
[[week]]
starts = 2020-01-01
lessons = [1]
"""


def test_no_page_raises_an_error_and_the_front_page_goes_on_from_a_task(browser, tmp_path):
    require(shutil.which("npm"), "npm")
    assert margins("new", tmp_path) == 0
    (tmp_path / "edition.toml").write_text(PLAN)
    subprocess.run([*MARGINS, "publish", tmp_path / "public", "--edition", tmp_path], check=True)
    site = tmp_path / "public/site"
    website.make_old(site)

    with website.served(site) as host, website.visitor(browser, host) as page:
        host.broken.append("files.json")  # so that Python does not start
        website.lighten(page)
        for path in sorted([*site.glob("*.html"), *site.glob("slides/*.html")]):
            page.goto(host.address + path.relative_to(site).as_posix())

        page.goto(host.address)
        expect(page.locator(website.LABS)).to_have_attribute("data-host", "failed")
        card = page.locator("[data-lesson]")
        task = card.evaluate("(card) => JSON.parse(card.dataset.lesson).tasks[0].key")
        key = f"margins:{website.PREFIX}:{task}"
        page.evaluate("(key) => localStorage.setItem(key, '2020-01-02')", key)
        page.reload()
        expect(page.locator(".margin-resume")).to_contain_text("Go on with 1.")
    website.assert_nothing_is_missing(host)
