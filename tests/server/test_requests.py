"""Whom the server answers, what it serves, and what it takes."""

import os
import signal
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from emplot.files import limits

PAGES = ("", "books", "corpus.html", "bell/report.html", "bell/download", "bell/status", "nothing")
SECRET = "Martha"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def server(serving, shelved, tmp_path_factory, scratch):
    top = tmp_path_factory.mktemp("top")
    shelved(top / "out" / "bell")
    shelved(top / "outside")
    with serving(top / "out", env=os.environ | {"TMPDIR": str(scratch)}) as running:
        yield running


def uploaded(server, name, content, **query):
    assert server.client.put("uploads", params={"name": name, **query}, content=content).status_code == 200
    upload = server.until("books", lambda shelf: shelf["uploads"][-1]["state"] in ("done", "failed"))["uploads"][-1]
    server.client.delete(f"uploads/{upload['number']}")
    return upload


def test_it_listens_on_this_computer_alone(server):
    listening = [x.laddr for x in psutil.Process(server.process.pid).net_connections() if x.status == "LISTEN"]
    assert listening == [("127.0.0.1", urlsplit(server.address).port)]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("token", ["", "0" * 48 + "/", "ü/", "None/"])
def test_nothing_is_served_without_the_token(server, page, token):
    answer = server.client.get(f"{server.origin}/{token}{page}", headers={"Accept": "text/html"})
    assert answer.status_code == 403
    assert SECRET not in answer.text and urlsplit(server.address).path not in answer.text


@pytest.mark.parametrize(
    "headers",
    [{"Host": "books.example"}, {"Host": "127.0.0.1"}, {"Origin": "http://books.example"}, {"Origin": "null"}],
)
def test_another_host_or_origin_is_refused_even_with_the_token(server, headers):
    assert server.client.get("bell/download").status_code == 200
    for page in PAGES:
        assert server.client.get(page, headers=headers).status_code == 403
    assert server.client.put("uploads?name=a.txt", content=b"Words.", headers=headers).status_code == 403


def test_a_change_must_name_its_origin(server):
    request = server.client.build_request("POST", "bell/history", json={"do": "leave out"})
    del request.headers["Origin"]
    assert server.client.send(request).status_code == 403


@pytest.mark.parametrize(
    "path", ["..%2Foutside/report.html", "%2E%2E/report.html", "bell%2F..%2F..%2Foutside/download", "bell/plot.json"]
)
def test_no_path_leads_out_of_the_folder_or_to_another_file(server, path):
    answer = server.client.get(path)
    assert answer.status_code == 404 and SECRET not in answer.text


def test_no_link_leads_out_of_the_folder(server):
    outside, linked, half = server.folder.parent / "outside", server.folder / "linked", server.folder / "half"
    linked.symlink_to(outside)
    half.mkdir()
    (half / "plot.json").symlink_to(outside / "plot.json")
    try:
        assert not {"linked", "half"} & {book["name"] for book in server.client.get("books").json()["books"]}
        for path in ("linked/report.html", "half/report.html", "corpus.html"):
            assert SECRET not in server.client.get(path).text
    finally:
        linked.unlink()
        (half / "plot.json").unlink()


@pytest.mark.parametrize("body", [b"", b"[", b'{"text": "", "correction": {"do": "Format"}}', b"\xff"])
def test_a_request_that_is_not_understood_is_told_so(server, body):
    answer = server.client.post("bell/corrections", content=body)
    assert (answer.status_code, answer.json()["error"][:29]) == (400, "The request is not understood")


def test_a_correction_from_a_page_of_another_text_is_refused(server):
    correction = {"do": "Rename", "who": "owen", "name": "Reed"}
    answer = server.client.post("bell/corrections", json={"text": "other", "correction": correction})
    assert answer.status_code == 409 and "Reload" in answer.json()["error"]


def test_a_damaged_book_is_listed_and_says_what_is_wrong(server):
    (server.folder / "damaged").mkdir()
    (server.folder / "damaged" / "plot.json").write_text('{"format": "emplot-plot", "title": "Cut')
    try:
        assert "damaged" in [book["name"] for book in server.client.get("books").json()["books"]]
        assert "is damaged" in server.client.get("damaged/report.html", headers={"Accept": "text/html"}).text
    finally:
        (server.folder / "damaged" / "plot.json").unlink()


def test_a_report_without_the_text_is_served_without_it(server, command, fable, tmp_path):
    command("analyze", fable(tmp_path / "fable.txt"), "-o", server.folder, "--no-text")
    pages = [server.client.get(path).text for path in ("fable/report.html", "fable/download")]
    server.client.delete("fable/folder")
    assert all("Anna" in page and "baked a cake" not in page for page in pages)


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(server):
    address = urlsplit(server.address)
    head = (
        f"PUT {address.path}uploads?name=big.txt HTTP/1.1\r\nHost: {address.netloc}\r\nOrigin: {server.origin}\r\n"
        f"Content-Length: {limits.MOST_BYTES + 1}\r\n\r\n"
    )
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(head.encode())
        answer = connection.makefile("rb").read().decode()
    assert answer.startswith("HTTP/1.1 413") and "big.txt: more than 200 MB" in answer


@pytest.mark.parametrize("name", ["", "..", "a\nb.txt", "x" * 300])
def test_a_name_that_no_file_can_have_is_refused(server, name):
    answer = server.client.put("uploads", params={"name": name}, content=b"Words.")
    assert "cannot be the name" in answer.json()["error"]


def test_an_upload_stays_inside_the_folder_and_leaves_no_copy_and_then_the_books_compare(
    server, fable, tmp_path, scratch
):
    upload = uploaded(server, "..\\../.Anna & Peter #1.txt", fable(tmp_path / "fable.txt").read_bytes())
    assert upload["result"] == "Anna & Peter #1"
    assert server.client.get("Anna%20%26%20Peter%20%231/report.html").status_code == 200
    assert not [path for top in (scratch, server.folder.parent) for path in top.rglob("*Peter*.txt")]
    assert "← Books" in server.client.get("corpus.html").text


def test_a_book_s_own_folder_is_served_alone(start, shelved, tmp_path):
    shelved(tmp_path / "other")
    client = start(shelved(tmp_path / "bell")).client
    assert SECRET in client.get("", follow_redirects=True).text
    assert client.get("other/report.html").status_code == 404
    assert client.put("uploads?name=a.txt", content=b"Words.").status_code == 405


def test_the_browser_gets_an_address_that_works_once_and_ctrl_c_stops_all(start, shelved, tmp_path):
    """What a program is started with can be read by other users of the computer."""
    shelved(tmp_path / "bell")
    os.mkfifo(seen := tmp_path / "seen")
    browser = f"{sys.executable} -c 'import sys; open(sys.argv[1], \"w\").write(sys.argv[2])' {seen} %s"
    server = start(tmp_path, "--browser", env=os.environ | {"BROWSER": browser})
    first = seen.read_text()
    assert first != server.address
    assert str(server.client.get(first, follow_redirects=True).url) == server.address
    assert server.client.get(first).status_code == 403
    server.client.get("bell/status")
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0


def test_a_file_or_a_port_in_use_gets_a_message(command, english_example, server):
    assert "is a file" in command("open", english_example, "--no-browser").stderr
    taken = command("open", Path("nowhere"), "--no-browser", "--port", urlsplit(server.address).port)
    assert taken.exit_code == 1 and "cannot be used" in taken.stderr
