"""Decode, normalize and escape a user's text for a terminal, a figure or a spreadsheet."""

import codecs
import re
import unicodedata
from collections.abc import Callable

lazy import webencodings


class DecodingError(ValueError):
    """A file is not in the expected encoding."""


def normalize_whitespace(text: str) -> str:
    r"""Collapse and strip whitespace, remove zero-width spaces, and apply Unicode NFC.

    >>> normalize_whitespace(" a \u00a0 b\u200b")
    'a b'
    """
    text = " ".join(text.split())
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).strip()


def escape_control_characters(text: str) -> str:
    r"""Replace each unprintable character except a newline with its escape sequence.

    >>> print(escape_control_characters("\x1b[2J"))
    \x1b[2J
    """
    return "\n".join(replace_unprintable(line, lambda char: ascii(char)[1:-1]) for line in text.split("\n"))


def replace_unprintable(text: str, replace: Callable[[str], str]) -> str:
    return "".join(char if char.isprintable() else replace(char) for char in text)


def escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def unescape_formula(cell: str) -> str:
    """Undo `escape_formula`."""
    return cell[1:] if cell.startswith("'") and escape_formula(cell[1:]) == cell else cell


def encode_csv(text: str) -> bytes:
    """Encode `text` as UTF-8, with the byte-order mark that Excel needs if it is not ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def format_significant(number: float, digits: int) -> str:
    """Round `number` to `digits` significant digits, with an exponent only if it is very large or small.

    >>> format_significant(1700000012345, 9), format_significant(0.1 + 0.2, 6), format_significant(1e300, 3)
    ('1700000010000', '0.3', '1e+300')
    """
    return repr(float(f"{number:.{digits}g}") + 0.0).removesuffix(".0")


def decode_text(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and the name of its encoding: that of a byte-order mark, or else `encoding`, or else UTF-8."""
    try:
        codec = codecs.lookup(encoding or "utf-8")
        "".encode(codec.name)  # rejects a codec such as base64, which is not for text
        text, used = webencodings.decode(content, webencodings.Encoding(codec.name, codec), errors="strict")
    except LookupError:
        raise ValueError(
            f"{encoding!r} is not an `encoding` that Python knows. Try utf-8 or cp1252."
        ) from None
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise DecodingError(
            f"Line {line} is not text in {encoding or error.encoding}. Save the file as CSV UTF-8, or set `encoding`: "
            "usually cp1252 (Western European), cp1250 (Central European), cp1251 (Cyrillic), gbk (Chinese), "
            "cp932 (Japanese) or mac-roman."
        ) from None
    return text, used.name
