import pytest

from tests.tables.saving import read

TOWNS = {
    "cp1252": "Zürich Besançon Málaga Göteborg",
    "cp1250": "Łódź Białystok Gdańsk Częstochowa",
    "cp1251": "Москва Омск Казань Самара",
    "cp1253": "Αθήνα Πάτρα Ηράκλειο Λάρισα",
    "cp1254": "İstanbul Eskişehir Muğla Diyarbakır",
    "cp1255": "ירושלים חיפה אשדוד נתניה",
    "cp1256": "القاهرة الرياض بغداد دمشق",
    "cp932": "東京 さいたま 大阪 名古屋",
    "utf-8": "Łódź Омск 東京 Zürich",
    "utf-16-le": "Zürich Łódź Bern Genève",
}


def saved(towns, encoding, plain_rows=0):
    rows = [f"{n},{town}\r\n" for n, town in enumerate([""] * plain_rows + towns)]
    return "".join(["n,town\r\n", *rows]).encode(encoding)


@pytest.mark.parametrize("plain_rows", [0, 40_000])
@pytest.mark.parametrize("encoding", TOWNS)
def test_code_pages_are_recognised_however_late_the_first_accent(encoding, plain_rows):
    towns = TOWNS[encoding].split()
    assert read(saved(towns, encoding, plain_rows)).frame["town"].tolist()[-4:] == towns


@pytest.mark.parametrize("word", ["£5 off", "Temp (°C)", "café", "Größe", "São Paulo", "it’s", "€ zone", "José"])
def test_one_western_word_is_enough(word):
    table = read(saved(["Bern"] * 20 + [word], "cp1252"))
    assert table.frame["town"].iloc[-1] == word
    assert not table.questions


def test_another_code_page_is_a_question_that_shows_a_word_both_ways():
    content = saved(TOWNS["cp1250"].split(), "cp1250")
    (question,) = read(content).questions
    assert "“Łódź” would be “£ódŸ”" in question.message
    answered = read(content, **question.answered({}, "Western"))
    assert answered.frame["town"][0] == "£ódŸ"
    assert not answered.open_questions
