"""A workflow as a picture: Mermaid text, or one HTML page that needs no network."""

from collections.abc import Callable

from wirelint.ide.graph.mermaid import as_mermaid
from wirelint.ide.graph.page import as_page
from wirelint.ide.graph.picture import CannotDraw, Picture
from wirelint.ide.graph.sketch import picture_of

__all__ = ["FORMATS", "CannotDraw", "Picture", "picture_of"]

FORMATS: dict[str, Callable[[Picture], str]] = {"mermaid": as_mermaid, "html": as_page}
