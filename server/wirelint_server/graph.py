"""The request `wirelint/graph`: {textDocument: {uri}, format: "html" | "mermaid"} gives {text}."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

if TYPE_CHECKING:
    from wirelint_server.server import WirelintServer


def register(server: WirelintServer) -> None:
    @server.feature("wirelint/graph")
    async def graph(params: Any) -> dict[str, str]:
        from wirelint.ide.graph import FORMATS, CannotDraw, picture_of

        uri = getattr(getattr(params, "textDocument", None), "uri", None)
        format_name = getattr(params, "format", None)
        if not isinstance(uri, str) or not isinstance(format_name, str) or format_name not in FORMATS:
            raise JsonRpcInvalidParams('expected {textDocument: {uri}, format: "html" or "mermaid"}')
        report = await server.documents.report_of(uri)
        try:
            if report is None:
                raise CannotDraw("this file is not open, or is excluded")
            picture = await server.documents.run(picture_of, report)
            # On another thread, so that a slow layout does not hold the checks up.
            loop = asyncio.get_running_loop()
            return {"text": await loop.run_in_executor(server.drawing, FORMATS[format_name], picture)}
        except CannotDraw as error:
            message = server.as_text(f"Cannot draw the graph: {error}.")
            raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None
