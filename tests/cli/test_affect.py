"""`emplot affect`."""


def test_each_word_gets_a_line_in_order(command):
    result = command("affect", "-", "--lang", "en", stdin="joy\r\n\r\nmurder\r\n1848\r\njoy\r\n")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [row[0] for row in rows] == ["joy", "murder", "1848", "joy"]
    assert float(rows[0][1]) > 0 > float(rows[1][1])
    assert rows[2] == ["1848", "", ""]


def test_what_it_prints_can_be_edited_and_used_as_norms(command, tmp_path):
    words, norms = tmp_path / "words.txt", tmp_path / "norms.tsv"
    words.write_text("Freude\nMord\n", encoding="utf-8")
    first, _ = command("affect", words, "--lang", "de").stdout.splitlines()
    norms.write_text(f"{first}\nMord\t1\t-1\n", encoding="utf-8")
    again = command("affect", words, "--lang", "de", "--norms", norms)
    assert again.stdout.splitlines() == [first, "Mord\t1.0000\t-1.0000"]


def test_a_missing_file_is_named(command, tmp_path):
    result = command("affect", tmp_path / "words.txt", "--lang", "en")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "words.txt" in result.stderr
