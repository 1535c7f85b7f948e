"""Compare the names of students, however they were typed."""

import unicodedata


def normalize_name(name: str) -> str:
    """Return a key that is the same for a name that was retyped, or has been through a spreadsheet.

    >>> normalize_name(" Ng,  Mei") == normalize_name("ng, mei")
    True
    >>> [normalize_name(name) for name in ("007", "'=1+1", "Weiß")]
    ['7', '=1+1', 'weiß']
    """
    name = " ".join(unicodedata.normalize("NFKC", name).lower().split()).lstrip("'")
    return name.lstrip("0") or "0" if name.isdigit() else name
