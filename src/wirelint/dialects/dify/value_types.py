"""Dify's names for types, as shapes."""

from wirelint.model.shapes import ANY, BOOLEAN, NUMBER, OBJECT, STRING, Shape, array_of, record_of

_FILE_TEXTS = ("type", "name", "mime_type", "transfer_method", "url", "extension", "related_id")
FILE = record_of({**dict.fromkeys(_FILE_TEXTS, STRING), "size": NUMBER})
FILES = array_of(FILE)

_PLAIN = {
    **dict.fromkeys(("string", "secret", "text-input", "paragraph", "select"), STRING),
    **dict.fromkeys(("number", "integer", "float"), NUMBER),
    **dict.fromkeys(("boolean", "bool", "checkbox"), BOOLEAN),
    **dict.fromkeys(("object", "json_object"), OBJECT),
    "file": FILE,
    "file-list": FILES,
}


def shape_named(name: str) -> Shape:
    if name.startswith("array["):
        return array_of(_PLAIN.get(name.removeprefix("array[").removesuffix("]"), ANY))
    return _PLAIN.get(name, ANY)
