import pytest
from pygls.exceptions import JsonRpcException


async def graph(editor, name, format_name):
    params = {"textDocument": {"uri": editor.uri(name)}, "format": format_name}
    return (await editor.client.protocol.send_request_async("wirelint/graph", params)).text


async def test_it_draws_the_newest_text(editor):
    editor.open("a.flow.yaml", "nodes: [{id: before}]")
    assert '["before"]' in await graph(editor, "a.flow.yaml", "mermaid")
    editor.change("a.flow.yaml", "nodes: [{id: after}]")
    assert ">after</text>" in await graph(editor, "a.flow.yaml", "html")


@pytest.mark.parametrize(
    ("name", "format_name", "reason"),
    [("compose.yaml", "html", "no workflow"), ("closed.yaml", "html", "not open"), ("compose.yaml", "png", "expected")],
)
async def test_it_refuses_with_a_reason(editor, name, format_name, reason):
    editor.open("compose.yaml", "services: {}")
    with pytest.raises(JsonRpcException, match=reason):
        await graph(editor, name, format_name)
