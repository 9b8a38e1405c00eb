"""The page of `emplot open`, as a teacher uses it. Each test also fails on a script's error or a request elsewhere."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import emplot

PATIENCE = 40_000  # Milliseconds.
HOSTILE = """</script><img src=x onerror="window.hacked=1"> "a" 'b' [[link]] #"""
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
POSITION_OF_LETTER = """([offset, side]) => {
  const piece = [...document.querySelectorAll("#reader [data-start]")].findLast((each) => each.dataset.start <= offset);
  const letter = new Range();
  letter.setStart(piece.firstChild, offset - piece.dataset.start);
  letter.setEnd(piece.firstChild, offset - piece.dataset.start + 1);
  const box = letter.getBoundingClientRect();
  return [box.left + side * box.width, box.top + box.height / 2];
}"""

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def tab(browser):
    """Open a new tab at an address."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("request", lambda x: x.url.startswith(("http://127.0.0.1:", "file:")) or errors.append(x.url))
    context.on("console", lambda x: "Content Security Policy" in x.text and errors.append(x.text))

    def opened(address):
        page = context.new_page()
        page.goto(address)
        return page

    yield opened
    context.close()
    assert not errors


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("top") / "new") as running:
        yield running


@pytest.fixture
def folder(server, shelved, request):
    """A book that is on the shelf for one test. It is moved aside by hand, as removing it might end the worker."""
    book = shelved(server.folder / request.node.name[5:30])
    yield book
    book.rename(server.folder.parent / book.name)


@pytest.fixture
def opened(server, folder, tab):
    return lambda fragment="": tab(f"{server.address}{folder.name}/report.html{fragment}")


@contextmanager
def correcting(page):
    """Until the page shows the new result."""
    with page.expect_event("load"):
        yield


def press(page, text, within="#details"):
    page.locator(within).get_by_role("button", name=text).first.click()


def save(page):
    with correcting(page):
        page.get_by_role("button", name="Save", exact=True).click()


def span_of(folder, words):
    start = emplot.load(folder).text.index(words)
    return start, start + len(words)


def leads(page):
    return page.locator("#leads .name")


def test_from_an_empty_shelf_to_a_corrected_report_that_survives_a_restart(start, server, tab, english_example):
    """The module's server, which has not seen the book, stands for the restarted one."""
    first = start(server.folder)
    page = tab(first.address)
    expect(page.locator("#books li")).to_have_count(0)
    page.evaluate(DROP, ["essay.rtf", r"{\rtf1 Words.}"])
    expect(page.locator("#uploads .failed")).to_contain_text("essay.rtf: this is an RTF file")

    story = english_example.read_text(encoding="utf-8")
    page.evaluate(DROP, ["long.txt", story * 200])
    expect(page.locator("#uploads .running progress")).to_be_visible()
    page.get_by_role("button", name="Cancel long.txt").click()
    page.set_input_files("#file", english_example)
    page.get_by_role("link", name="Read it").click()
    assert [path.name for path in first.folder.iterdir()] == [english_example.stem]

    leads(page).get_by_text("Owen").click()
    press(page, "Rename…")
    page.get_by_label("Name", exact=True).fill("Master Reed")
    save(page)
    expect(page.locator("#details h2")).to_have_text("Master Reed")
    page.locator("#turning-points a").first.click()
    press(page, "Reword…")
    page.get_by_label("What happens").fill(HOSTILE)
    save(page)

    first.process.kill()
    expect(page.locator("#alerts")).to_contain_text("emplot has stopped")
    page = tab(server.address)
    page.locator("#books a").click()
    for shown in (page, tab((first.folder / english_example.stem / "report.html").as_uri())):
        expect(leads(shown).get_by_text("Master Reed")).to_be_visible()
        expect(shown.locator("#turning-points")).to_contain_text(HOSTILE)
        assert shown.evaluate("window.hacked") is None
    with correcting(page):
        page.click("#undo")
    expect(page.locator("#turning-points")).not_to_contain_text(HOSTILE)

    page.get_by_role("link", name="Books").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove The Ferry Bell").click()
    expect(page.locator("#books li")).to_have_count(0)
    assert "Master Reed" in next((first.folder / ".removed").glob("*/cast.toml")).read_text(encoding="utf-8")


def test_a_merge_is_undone_and_redone_by_keyboard_and_the_view_stays(opened):
    page = opened("#character=alice")
    page.click("#zoom-in")
    page.check("#smooth")
    press(page, "Merge…")
    page.get_by_label("Alice is the same person as").select_option("martha")
    top = page.evaluate("scrollY")
    save(page)
    expect(page.locator("#details h2")).to_have_text("Martha")
    expect(page.locator("#details .notice")).to_have_count(0)
    expect(page.locator("#saved")).to_have_text("Saved: Merge Alice into Martha")
    assert page.is_checked("#smooth") and page.is_enabled("#zoom-all") and page.evaluate("scrollY") == top
    for keys, count in (("Control+z", 1), ("Control+Shift+z", 0)):
        with correcting(page):
            page.keyboard.press(keys)
        expect(page.locator("#cast option", has_text="Alice")).to_have_count(count)
        expect(page.locator("#saved")).to_have_text(f"{'Undone' if count else 'Saved'}: Merge Alice into Martha")


def test_marked_words_become_an_event_that_is_then_linked_and_unlinked(opened, folder):
    start, end = span_of(folder, "she gave him her own red scarf")
    page = opened(f"#passage={start - 20}-{start - 10}")
    page.mouse.move(*page.evaluate(POSITION_OF_LETTER, [start, 0.1]))
    page.mouse.down()
    page.mouse.move(*page.evaluate(POSITION_OF_LETTER, [end - 1, 0.9]), steps=4)
    page.mouse.up()
    assert page.evaluate("String(getSelection())") == "she gave him her own red scarf"
    press(page, "Make it an event…")
    page.keyboard.type("Martha gave Owen her scarf.")
    with correcting(page):
        page.keyboard.press("Enter")
    page.locator("#details").get_by_role("link", name="Martha gave Owen her scarf.").click()
    press(page, "Link to an effect")
    with correcting(page):
        page.locator("#turning-points a").last.click()
    cause = page.locator("#details li", has_text="Martha gave Owen her scarf.")
    expect(cause).to_be_visible()
    assert [link.kind for link in emplot.load(folder).links if link.origin == "user"] == ["causal"]
    with correcting(page):
        cause.get_by_role("button", name="Delete").click()
    assert not [link for link in emplot.load(folder).links if link.origin == "user"]


def test_a_wording_shows_before_the_new_result_and_that_waits_for_the_next_form(opened, folder):
    page, held = opened("#event=e2"), []
    page.route("**/status", held.append)
    for text in ("Martha had a brother.", "Martha had a lazy brother."):
        press(page, "Reword…")
        page.keyboard.type(text)
        if "lazy" not in text:
            page.keyboard.press("Enter")
            expect(page.locator("#details h2")).to_have_text(text)
    for request in held:
        request.continue_()
    page.unroute("**/status")
    expect(page.locator("#saved")).to_contain_text("Saved: Reword")
    expect(page.locator("#progress")).to_be_hidden()
    save(page)
    assert emplot.load(folder).events[1].text == "Martha had a lazy brother."


def test_a_click_in_the_text_corrects_a_mention_a_speaker_and_a_boundary(opened, folder):
    start, end = span_of(folder, "Then you should have started sooner")
    page = opened(f"#passage={start}-{end}")
    press(page, "Who speaks…")
    page.get_by_label("is spoken by").select_option("daniel")
    save(page)
    page.click(f"#reader [data-start='{span_of(folder, 'Owen.')[0]}']")
    press(page, "Who is meant…")
    page.get_by_label("means").select_option("alice")
    save(page)
    expect(page.locator("#details h2")).to_have_text("“Owen” refers to Alice")
    press(page, "Tools for its sentence")
    opening = page.locator("#reader .selected").first.get_attribute("data-start")
    with correcting(page):
        press(page, "Begin a new scene here")
    plot = emplot.load(folder)
    assert int(opening) in [scene.start for scene in plot.scenes]
    assert [x.speaker for x in plot.speech if x.start <= start < x.end] == ["daniel"]


def test_a_scene_gets_a_character_a_place_and_a_relation(opened, folder):
    page = opened("#scene=1")
    press(page, "Add someone…")
    page.get_by_label("Is in this scene too").select_option("alice")
    save(page)
    press(page, "Place and time…")
    page.get_by_label("Place (empty").fill("the place with a very long name")
    press(page, "Save")
    expect(page.locator("#details .fault")).to_have_text("A place's name has at most 4 words.")
    page.get_by_label("Place (empty").fill("the towpath")
    save(page)
    expect(page.locator("#details .setting")).to_contain_text("the towpath")
    page.locator("#details .chips").get_by_text("Alice").click()
    press(page, "Add a relation…")
    page.locator("#details select").nth(1).select_option("child")
    page.locator("#details select").nth(2).select_option("mr-crane")
    save(page)
    assert [(x.a, x.kind, x.b) for x in emplot.load(folder).relations if x.origin == "user"] == [
        ("mr-crane", "parent", "alice")
    ]


def test_the_questions_are_answered_and_not_asked_again(opened, folder):
    doubts = (emplot.Doubt(20, 90, "same", "martha", "alice"), emplot.Doubt(20, 90, "same", "owen", "constable"))
    emplot.save(replace(emplot.load(folder), doubts=doubts), folder)
    page = opened()
    expect(page.locator("#questions li").first).to_contain_text("Is Alice the same person as Martha?")
    press(page, "No", "#questions")
    expect(page.locator("#questions li")).to_have_count(1)
    page.reload()
    expect(page.locator("#questions li")).to_have_count(1)
    with correcting(page):
        press(page, "Yes", "#questions")
    assert "the constable" in next(who for who in emplot.load(folder).characters if who.id == "owen").aliases


def test_a_second_tab_and_a_text_editor_lose_nothing(opened, folder):
    in_the_editor = (folder / "cast.toml").read_text(encoding="utf-8")
    one, other = opened("#character=owen"), opened("#character=alice")
    for page, name in ((other, "Penn"), (one, "Reed")):
        press(page, "Rename…")
        page.get_by_label("Name", exact=True).fill(name)
    save(one)
    save(other)
    expect(other.locator("#cast")).to_contain_text("Reed")
    expect(one.locator("#cast")).to_contain_text("Penn")
    other.close()

    with correcting(one):
        (folder / "cast.toml").write_text(in_the_editor.replace('"Daniel"', '"Dan"  # mine'), encoding="utf-8")
    expect(one.locator("#alerts")).to_contain_text("Rename Owen to Reed; Rename Alice to Penn")
    with correcting(one):
        press(one, "Put them back", "#alerts")
    assert {"Dan", "Reed", "Penn"} <= set(one.locator("#cast option").all_text_contents())
    expect(one.locator("#alerts")).to_be_empty()

    (folder / "edits.toml").write_text("[[event]\n")
    expect(one.locator("#alerts")).to_contain_text("edits.toml")
    (folder / "edits.toml").unlink()
    expect(one.locator("#alerts")).to_be_empty()
