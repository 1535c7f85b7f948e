"""Imported only by processes that are ours alone: the command and the grading workers."""

import sys

# nbformat loads jsonschema, which then spends a second on this optional URL checker. Notebooks need none of it, and
# None here makes its import fail.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
