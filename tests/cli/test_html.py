"""The HTML report, in a real browser."""

import shutil
from pathlib import Path

import pytest
from accounts import HOSTILE_NAMES, account
from conftest import brine, write
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1280,900"]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def show(browser, lines, *options):
    words = write("words", ["rose", *(f"word{i}" for i in range(20)), "tulip7"])
    brine("audit", write("users", lines), "-w", words, "--input-format", "user:hash", "-o", "report.html", *options)
    browser.get(Path("report.html").resolve().as_uri())
    assert browser.get_log("browser") == []  # script errors, and anything that tried to load


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def names(browser):
    return texts(browser, "#accounts td:first-child")


def click(browser, label):
    browser.find_element(By.XPATH, f"//button[text()='{label}']").click()


def test_the_page_tells_the_story(browser):
    show(browser, [account("di"), account("ada", "rose"), account("bo", "tulip7"), account("cy", "tulip7")])
    assert texts(browser, "h1") == ["3 of 4 accounts have a weak password."]
    assert texts(browser, ".tiles b, .tiles span") == ["3", "weak", "1", "survived"]
    assert texts(browser, "#actions h3") == ["Reset the password of 3 accounts", "Low cost on 4 accounts"]
    assert texts(browser, ".chart span") == ["10", "100"] and texts(browser, ".chart b") == ["1", "3"]
    assert texts(browser, "#shared li") == ["2 accounts bo, cy"]
    assert texts(browser, "#schemes .tag") == ["low cost"]
    assert names(browser) == ["ada", "bo", "cy", "di"]


def test_names_and_passwords_stay_text(browser):
    show(browser, [account(name, "rose") for name in HOSTILE_NAMES], "--reveal")
    assert browser.title == "Password audit" and texts(browser, "img") == [] and len(texts(browser, "script")) == 1
    assert names(browser)[:9] == [name.decode() for name in HOSTILE_NAMES[:9]]
    assert {r"tab\x09here", r"right\u{202e}left", r"latin\xe9\xff", "Zo\u00eb \u674e\u96f7"} <= set(names(browser))
    assert set(texts(browser, "#accounts td:nth-child(3)")) == {"rose"}
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_large_table_sorts_filters_and_pages(browser):
    lines = [account(f"user{i}", "rose") if i % 1000 == 7 else f"user{i}:*" for i in range(100_000)]
    show(browser, lines)
    assert names(browser)[:2] == ["user7", "user1007"] and len(names(browser)) == 50
    click(browser, "Account")
    assert names(browser) == [f"user{i}" for i in range(50)]
    click(browser, "Next")
    assert names(browser)[0] == "user50" and texts(browser, "output") == ["51\u2013100 of 100,000"]
    click(browser, "Line")
    click(browser, "Line")
    assert names(browser)[0] == "user99999"
    Select(browser.find_element(By.TAG_NAME, "select")).select_by_visible_text("weak")
    browser.find_element(By.TAG_NAME, "input").send_keys("USER420")
    assert names(browser) == ["user42007"]
