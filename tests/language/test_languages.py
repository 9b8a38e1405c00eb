"""Every registered language is complete, and shared code knows none of them."""

import ast
import pickle
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import pytest

import emplot
from emplot.language import get_language
from emplot.language.definition import MentionGrammar, PlaceGrammar
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.reading.detection import language_name
from emplot.storage.weights import WEIGHTS, arrays
from emplot.storage.word_lists import language_folder

PACKAGE = Path(emplot.__file__).parent
LANGUAGES = [get_language(code) for code in LANGUAGE_NAMES]
each_language = pytest.mark.parametrize("language", LANGUAGES, ids=list(LANGUAGE_NAMES))

FOLDERS = {language_folder(code) for code in LANGUAGE_NAMES}
SHARED = {
    path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8")
    for path in PACKAGE.rglob("*.py")
    if FOLDERS.isdisjoint(path.parents)
}
GROUPED_LISTS = ("function-words", "verbs", "kinship", "deixis", "stop-words", "themes", "plot-words")


def lists_of(language):
    folder = language_folder(language.code) / "words"
    return {path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.txt")}


def own_code(language):
    return "".join(path.read_text(encoding="utf-8") for path in language_folder(language.code).glob("*.py"))


def comparisons(source):
    """Each comparison's left side, with the strings that stand in it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare):
            sides = (part for side in node.comparators for part in getattr(side, "elts", [side]))
            strings = [x.value for x in sides if isinstance(x, ast.Constant) and isinstance(x.value, str)]
            if strings:
                yield ast.unparse(node.left), strings


def test_the_codes_and_the_names_list_the_same_languages():
    assert get_args(LanguageCode) == tuple(LANGUAGE_NAMES) == tuple(language.code for language in LANGUAGES)
    assert all(language_name(code) == name for code, name in LANGUAGE_NAMES.items())


@each_language
def test_a_language_has_every_list_that_shared_code_reads_for_another(language):
    shared = {name for other in LANGUAGES for name in lists_of(other) if f'"{name}"' not in own_code(other)}
    assert shared - lists_of(language) == set()
    assert (language_folder(language.code) / "prompt.md").read_text(encoding="utf-8").strip()


@each_language
def test_a_language_has_every_list_and_group_that_is_asked_for_by_name(language):
    source = "".join(SHARED.values())
    names = set(re.findall(r'words(?:\[|\.\w+\()"([a-z/-]+)"', source))
    assert len(names) > 20
    assert names - lists_of(language) == set()
    for name, group in re.findall(r'words\.group\(\s*"([a-z/-]+)", "([a-z-]+)"', source):
        assert group in language.words.groups(name), f"{name}.txt lacks {group}"


@each_language
@pytest.mark.parametrize("name", GROUPED_LISTS)
def test_a_list_has_the_same_groups_in_every_language(language, name):
    assert list(language.words.groups(name)) == list(LANGUAGES[0].words.groups(name))


@each_language
def test_no_list_goes_unread(language):
    source = own_code(language) + "".join(SHARED.values())
    assert [name for name in lists_of(language) if not re.search(rf'["/]{Path(name).name}"', source)] == []


@each_language
def test_a_language_has_all_its_grammar(language):
    for grammar, protocol in ((language.people, MentionGrammar), (language.places, PlaceGrammar)):
        assert [name for name in vars(protocol) if name[0] != "_" and not hasattr(grammar, name)] == []
    # `Parse.children` gives every child if it is given no label.
    for name in ("subject", "active_subject", "object", "prepositional_object", "possessor", "apposition", "conjunct"):
        assert getattr(language.labels, name), name


@each_language
def test_a_language_has_its_weights(language):
    assert (WEIGHTS / f"affect-{language.code}.tsv.gz").is_file()
    assert (WEIGHTS / f"comparison/lateness-{language.code}.npz").is_file()
    assert language.code in arrays("scene-thresholds")
    assert f"lemmas {language.code}" in arrays("causality/salience")


@each_language
def test_a_speech_verb_is_listed_once(language):
    verbs = [verb for _, _, *verbs in language.words.rows("speech-verbs") for verb in verbs]
    assert len(verbs) == len(language.words.speech_verbs)
    assert set(language.words.speech_verbs.values()) == {"saying", "framing", "thinking"}


@each_language
def test_a_language_is_still_the_one_object_after_pickling(language):
    assert pickle.loads(pickle.dumps(language)) is language


def test_shared_code_compares_no_token_with_a_label_or_a_word_and_asks_for_no_language():
    found = []
    for file, source in SHARED.items():
        analyses = file.startswith(("language/", "narrative/", "world/", "causality/"))
        for left, strings in comparisons(source):
            label = analyses and left.endswith((".dep", ".tag", ".entity"))
            word = analyses and left.endswith((".lower", ".lemma", ".text", ".verb")) and any(map(str.isalpha, strings))
            if label or word or not LANGUAGE_NAMES.keys().isdisjoint(strings):
                found.append((file, left, strings))
    # BookNLP is another program, which reads only English.
    assert [each for each in found if each[0] != "reading/formats/booknlp.py"] == []


def test_shared_code_names_no_label_and_imports_no_language():
    labels = {label for language in LANGUAGES for group in asdict(language.labels).values() for label in group}
    # POS is also the name of a column of spaCy's.
    quoted = re.compile("|".join(f'"{re.escape(label)}"' for label in labels - {"POS"}))
    imported = re.compile("|".join(rf"emplot\.language(?:\.| import ){folder.name}" for folder in FOLDERS))
    analysing = ("language/", "narrative/", "world/", "causality/")
    assert [(file, x) for file in SHARED if file.startswith(analysing) for x in quoted.findall(SHARED[file])] == []
    assert [file for file, source in SHARED.items() if imported.search(source)] == []


def test_the_help_names_the_languages_without_loading_them():
    script = "import sys, emplot.cli.app as cli; print(cli._HELP); assert 'emplot.language' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in LANGUAGE_NAMES.values())
