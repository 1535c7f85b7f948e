"""The images that are attached to a Markdown cell."""

import re
from urllib.parse import unquote

type Attachments = dict[str, dict[str, str]]  # Base64 data by file name, then by MIME type

# In Markdown or in an HTML attribute. JupyterLab percent-encodes the name, and people type it as it is.
REFERENCE = re.compile(r"""(?<=["'])attachment:([^"'\n]+)|attachment:((?:[^\s()<>]|\([^\s()]*\))+)""")


def remove_unused_attachments(source: str, attachments: Attachments) -> Attachments:
    decoded_source = f"{source}\n{unquote(source)}"
    return {
        name: bundle
        for name, bundle in attachments.items()
        if re.search(rf"attachment:{re.escape(name)}(?![\w.-])", decoded_source)
    }


def embed_attachments(source: str, attachments: Attachments) -> str:
    """Replace each `attachment:` URL in `source` with a data URL. A missing image then shows its alt text.

    >>> embed_attachments("![a](attachment:a%20b.png)", {"a b.png": {"image/png": "AAAA"}})
    '![a](data:image/png;base64,AAAA)'
    """

    def get_data_url(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        for mime_type, data in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            return f"data:{mime_type};base64,{''.join(data.split())}"
        return f"attachment%3A{name}"

    return REFERENCE.sub(get_data_url, source)
