"""Decoding is strict: a file is UTF-8, has a byte-order mark, or needs `encoding`."""

import pytest

import mlhelpers as ml

WORDS = [
    ("cp1252", "fenêtre déjà forêt garçon très-âgé bientôt crème-brûlée élève Noël hôpital"),
    ("cp1252", "Größe Mädchen über Zürich Straße schön Köln Frühstück Bäckerei fünf"),
    ("cp1252", "España señora mañana también corazón información número después año jardín"),
    ("cp1250", "Łódź Białystok dziękuję żółty książka mężczyzna środa miesiąc źródło pięć"),
    ("cp1250", "Plzeň čtvrtek příliš děkuji řeka město člověk průměr kuře Třebíč"),
    ("cp1250", "ŁÓDŹ BIAŁYSTOK DZIĘKUJĘ ŻÓŁTY KSIĄŻKA MĘŻCZYZNA ŚRODA MIESIĄC ŹRÓDŁO PIĘĆ"),
    ("cp1252", "JOSÉ AURÉLIE GÉRARD BENOÎT FRÉDÉRIC MÜLLER NÚÑEZ JÄÄSKELÄINEN FRANÇOIS ANDRÉ"),
    ("cp1254", "İstanbul yağmurlu güneşli sıcak soğuk kadın öğrenci ışık hayır Eskişehir"),
    ("cp1257", "Klaipėda ačiū žiema ąžuolas šeštadienis mėnuo Šiauliai upė knygų vėjas"),
    ("cp1251", "Москва солнечно дождь облачно высокий низкий мужчина женщина город погода"),
    ("cp1253", "Αθήνα ήλιος βροχή καιρός πόλη άνδρας γυναίκα θάλασσα βουνό σπίτι"),
    ("gbk", "天气 晴朗 多云 下雨 温度 北京 上海 学生 老师 城市"),
    ("gbk", "是 否 男 女 晴 阴 雨 高 中 低"),
    ("big5", "天氣 晴朗 多雲 下雨 溫度 臺北 高雄 學生 老師 城市"),
    ("cp932", "はれ くもり あめ 東京 大阪 気温 学生 せんせい ラーメン 天気"),
    ("cp949", "서울 부산 대구 맑음 흐림 날씨 학생 선생님 도시 온도"),
]


def write_table(directory, words, encoding):
    lines = [f"{word};{index};{'ab'[index % 2]}" for index, word in enumerate(words * 3)]
    (path := directory / "table.csv").write_bytes("\r\n".join(["x;n;y", *lines]).encode(encoding))
    return path


@pytest.mark.parametrize(("encoding", "text"), [*WORDS, ("mac-roman", WORDS[0][1])])
def test_legacy_encoding_is_rejected_until_it_is_named(tmp_path, encoding, text):
    path = write_table(tmp_path, words := ["plain", *text.split()], encoding)
    content = path.read_bytes()
    with pytest.raises(
        ValueError, match=r"Line [34] is not text in utf-8.*CSV UTF-8.*`encoding`.*cp1252.*gbk"
    ):
        ml.load_table(path)
    assert path.read_bytes() == content
    assert ml.load_table(path, encoding=encoding).data["x"].tolist() == words * 3


@pytest.mark.parametrize(
    ("actual", "argument"),
    [("utf-8", None), ("utf-8-sig", None), ("utf-16", None), ("utf-8-sig", "cp1252"), ("utf-16", "gbk")],
)
def test_unicode_is_decoded_and_byte_order_mark_wins(tmp_path, actual, argument):
    dataset = ml.load_table(write_table(tmp_path, ["ğ", "天"], actual), encoding=argument)
    assert dataset.data["x"].tolist() == ["ğ", "天"] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_error_names_line_that_was_added_in_another_encoding(tmp_path, encoding):
    path = write_table(tmp_path, ["café", "Zürich"], encoding)
    path.write_bytes(path.read_bytes() + "\r\nnaïve;1;a".encode("cp1252"))
    with pytest.raises(ValueError, match="Line 8 is not text in utf-8"):
        ml.load_table(path)
