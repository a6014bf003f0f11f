import pytest

from cvcore.tables.options import ENCODINGS
from tests.tables.saving import read

TOWNS = {
    "cp1252": "Zürich Besançon Málaga Göteborg",
    "cp1250": "Łódź Białystok Gdańsk Kraków",
    "cp1257": "Rīga Liepāja Šiauliai Klaipėda",
    "cp932": "東京 大阪 名古屋 札幌",
    "cp1251": "Москва Омск Казань Самара",
    "cp1253": "Αθήνα Πάτρα Ηράκλειο Λάρισα",
    "cp1254": "İstanbul Eskişehir Muğla Diyarbakır",
    "cp1255": "ירושלים חיפה אשדוד נתניה",
    "cp1256": "القاهرة الرياض بغداد دمشق",
    "cp949": "서울 부산 인천 대구",
    "gb18030": "北京 上海 广州 深圳",
    "cp874": "กรุงเทพ เชียงใหม่ ภูเก็ต ขอนแก่น",
    "utf-8": "Łódź Омск 東京 Zürich",
    "utf-16-le": "Zürich Łódź Bern Genève",
}
RECOGNISED = ["cp1252", "utf-8", "utf-16-le"]


def saved(towns, encoding, plain_rows=0):
    rows = [f"{n},{town}\r\n" for n, town in enumerate([""] * plain_rows + towns)]
    return "".join(["n,town\r\n", *rows]).encode(encoding)


@pytest.mark.parametrize("plain_rows", [0, 40_000])
@pytest.mark.parametrize("encoding", RECOGNISED)
def test_encodings_are_recognised_however_late_the_first_accent(encoding, plain_rows):
    towns = TOWNS[encoding].split()
    assert read(saved(towns, encoding, plain_rows)).frame["town"].tolist()[-4:] == towns


@pytest.mark.parametrize("encoding", ["cp1254", "cp949"])
def test_code_pages_that_are_never_taken_for_western_are_recognised(encoding):
    towns = TOWNS[encoding].split() * 3
    assert read(saved(towns, encoding)).frame["town"].tolist() == towns


@pytest.mark.parametrize("word", ["£5 off", "Temp (°C)", "café", "Größe", "São Paulo", "it’s", "€ zone", "José", "“x”"])
def test_one_western_word_is_enough(word):
    table = read(saved(["Bern"] * 20 + [word], "cp1252"))
    assert table.frame["town"].iloc[-1] == word


def test_euro_signs_beside_german_names():
    rows = "".join(f'"{n}" "{n * 7.25:.2f} €"\n' for n in range(40))
    assert read(f'"größe" "preis"\n{rows}'.encode("cp1252")).frame["preis"].tolist() == [n * 7.25 for n in range(40)]


@pytest.mark.parametrize("form", ["Tea,£{}\r\n", "£{},-1\n", "-3;{} €\r\n"])
def test_currency_signs_are_not_taken_for_letters(form):
    table = read("".join(map(form.format, range(12, 20))).encode("cp1252"))
    assert list(range(12, 20)) in table.frame.T.to_numpy().tolist()
    assert table.reading.encoding == "cp1252"


@pytest.mark.parametrize("plain_rows", [0, 40_000])
@pytest.mark.parametrize("encoding", [each for each in TOWNS if each not in RECOGNISED])
def test_another_code_page_is_one_answer_away(encoding, plain_rows):
    towns = TOWNS[encoding].split()
    content = saved(towns, encoding, plain_rows)
    (question,) = read(content).questions
    answered = read(content, **question.answered({}, ENCODINGS[encoding]))
    assert answered.frame["town"].tolist()[-4:] == towns
    assert not answered.open_questions


def test_utf8_with_one_bad_byte_is_one_answer_away():
    content = saved(["Zürich", "Genève"], "utf-8") + b"2,caf\xe9\r\n"
    (question,) = read(content).questions
    assert read(content, **question.answered({}, "UTF-8")).frame["town"].tolist() == ["Zürich", "Genève", "caf\ufffd"]
