import pytest

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.model import reading_row
from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page

# The Encoding Standard's names, but for those that share a codec or are never sent.
NAMES = [
    *"utf-8 ibm866 koi8-r koi8-u macintosh windows-874 x-mac-cyrillic gbk gb18030 big5".split(),
    *"euc-jp iso-2022-jp shift_jis euc-kr".split(),
    *(f"iso-8859-{n}" for n in (2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16)),
    *(f"windows-125{n}" for n in range(9)),
]


@pytest.mark.parametrize("name", NAMES)
def test_a_row_names_its_charset_as_browsers_do(name):
    page = parse_page("http://a.test/", f"<meta charset={name}><form><input name=q>".encode())
    reading = AttributeBuilder().read(read_forms(page)[0], page)
    assert reading_row(reading)["charset"] == name
