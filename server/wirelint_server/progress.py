"""Long work that the user can watch and cancel."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer


@asynccontextmanager
async def progress(server: LanguageServer, title: str) -> AsyncIterator[None]:
    """Cancelling the progress cancels the task inside, as cancelling its request does."""
    window, task = server.client_capabilities.window, asyncio.current_task()
    if not (window and window.work_done_progress and task):
        yield
        return
    token, bar = uuid4().hex, server.work_done_progress
    await bar.create_async(token)
    bar.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
    bar.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield
    finally:
        bar.end(token, types.WorkDoneProgressEnd())
