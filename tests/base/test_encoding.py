"""Files that are not UTF-8."""

import pytest

from memory_bank.base.encoding import decode
from memory_bank.codebase.fingerprints import FORMAT_1, checksums

KOREAN = "# 주문 중복 금지\n"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (KOREAN, "euc_kr"),
        ("# 注文は一度だけ\n", "euc_jp"),
        ("# 金曜日にデプロイしない\n", "shift_jis"),
        ("# Цены в копейках\n", "cp1251"),
        ("# Цены в копейках\n", "koi8_r"),
        ("# 訂單不能重複提交\n", "big5"),
        ("# 缓存\n", "gbk"),
        ('# A "naïve" cache © us\n', "cp1252"),
        ("# Use pnpm\r\n\r\nAlways.\r\n", "utf-16-le"),
        ("# Use pnpm\n", "utf-16-be"),
    ],
)
def test_a_short_note_is_read_and_the_guess_is_named(text, codec):
    file = decode(text.encode(codec))
    assert file.text == text and file.is_guess and file.codec in file.problem
    assert file.encode(text) == text.encode(codec)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_utf8_and_marked_files_need_no_guess(codec):
    file = decode("\x1b[1m订单\n".encode(codec))
    assert (file.text, file.problem) == ("\x1b[1m订单\n", "")


@pytest.mark.parametrize("above", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16"])
@pytest.mark.parametrize("line", ["- Use pnpm\r\n", "- 上线前先备份\r\n"])
def test_a_utf16_line_spoils_none_above_it(above, codec, line):
    rules = "# Rules\n\n- 不要修改已经执行的迁移\n"
    file = decode(rules.encode(above) + line.encode(codec))
    assert file.text.startswith(rules) and "line 4 is UTF-16" in file.problem


def test_stray_bytes_in_utf8_are_named_and_spoil_nothing_else():
    file = decode("# 订单\n".encode() + "Café\n".encode("cp1252"))
    assert file.text.startswith("# 订单\nCaf") and "line 2" in file.problem and not file.codec


@pytest.mark.parametrize("line", [b"- Use pnpm\n", b"- Use yarn 4\n", b"- Use npm\n"])
def test_a_utf8_line_below_utf16_is_named(line):
    file = decode("\ufeff# Rules\n".encode("utf-16-le") + line)
    assert file.text.startswith("# Rules\n") and "retype" in file.problem


def test_a_format_1_checksum_keeps_even_its_wrong_guess():
    data = KOREAN.encode("euc_kr")
    as_format_1_read_it = data.decode("gb18030").encode()
    assert checksums(data, "a.txt", [""], FORMAT_1) == checksums(as_format_1_read_it, "a.txt", [""], FORMAT_1)


def test_english_around_a_few_foreign_words_does_not_change_the_guess():
    text = "# 我的规则\n\n回答要简短。\n" + "Run the tests, and cover the code that you changed.\n" * 200
    assert decode(text.encode("gbk")).text == text
