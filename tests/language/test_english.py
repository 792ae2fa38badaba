import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.attributes.meaning import attribute_meant
from crawler.language.english import is_foreign, literally
from crawler.language.glossary import FOLDER
from crawler.language.segments import segmented


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("著者名で検索", "著者 名 で 検索"),
        ("データベースを検索する", "データベース を 検索 する"),
        ("按作者搜索图书", "按 作者 搜索 图书"),
        ("ISBN或書名", "ISBN 或 書名"),
        ("Größe 2", "Größe 2"),
    ],
)
def test_chinese_and_japanese_are_split_into_words(text, words):
    assert segmented(text).split() == words.split()


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Erweiterte Suche", "search"),
        ("ΓΛΩΣΣΑ", "language"),
        ("İndirim", "discount"),
        ("가격을", "price"),
        ("ﾎﾃﾙ", "hotel"),
        ("hotellihinta", "price"),
    ],
)
def test_case_endings_and_compounds_do_not_hide_a_word(text, english):
    assert english in literally(text).split()


def test_english_with_a_borrowed_word_is_not_foreign():
    assert not is_foreign(["Find a café near the station", "Album", "Genre"])
    assert is_foreign(["Album", "Genre", "Wykonawca"])


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(st.characters(max_codepoint=0xFFFF, exclude_categories=())))
def test_any_text_can_be_read(text):
    assert attribute_meant(text) != ""
    assert len(literally(text)) <= 200 * len(text)


def test_the_glossary_stays_within_its_size():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 30_000_000
