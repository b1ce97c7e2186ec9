from itertools import pairwise

import pytest

from support import marks, message


def node(id, type, batch=None, **params):
    return {"id": id, "type": type, "params": params, **({"batch": batch} if batch else {})}


def chain(*nodes, **root):
    edges = [{"from": a["id"], "to": b["id"]} for a, b in pairwise(nodes)]
    return {"ir_version": "0.1.0", "nodes": list(nodes), "edges": edges, **root}


LOG = node("log", "git-log")
DATE = node("date", "shell", command="date")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("${log.commits[0].sha} ${log.error} ${date.stdout.parsed.as.json} $HOME", []),
        ("${log.commits[${date.exit_code}].sha}", []),
        ("${log.commits[${log.commits}].sha}", ["type-mismatch: log.commits"]),
        ("${log.commits.sha}", ["unresolved-reference: sha"]),
        ("${log.commit}", ["unresolved-reference: commit"]),
        ("${log}", ["unresolved-reference: log"]),
        ("${stdout}", ["unresolved-reference: stdout"]),
        ("${item}", ["unresolved-reference: item"]),
        ("${ask.response}", ["unresolved-reference: ask"]),
        ("${log.commits.0}", ["invalid-path: ${log.commits.0}"]),
        ("${X:-y}", ["invalid-path: ${X:-y}"]),
        ("${date.stdout", ["invalid-path: ${date.stdout"]),
        ("$${date.stdout}", ["warning ineffective: $${date.stdout}"]),
    ],
)
def test_references(prompt, expected):
    assert marks(chain(LOG, DATE, node("ask", "llm", prompt=prompt))) == expected


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"command": "echo '${log.commits}' ${date.stdout}", "stdin": "${log.commits}"}, []),
        ({"command": "echo ${log.commits}"}, ["type-mismatch: log.commits"]),
        ({"command": "x", "env": "${date.stdout}", "cwd": "${date.exit_code}"}, []),
        ({"command": "x", "env": {"A": ["${ghost.x}"]}}, ["unresolved-reference: ghost"]),
        ({"command": "x", "timeout": "${date.stdout}"}, ["type-mismatch: date.stdout"]),
        ({"command": "x", "timeout": "30"}, ['type-mismatch: "30"']),
        ({"command": "x", "retries": 1}, ['unknown-field: "retries"']),
        ({}, ['missing-input: "run"']),
    ],
)
def test_parameters(params, expected):
    assert marks(chain(LOG, DATE, node("run", "shell", **params), enable_namespacing=True)) == expected


def test_a_permissive_workflow_carries_on():
    workflow = chain(node("a", "llm", prompt="${ghost}"), template_resolution_mode="permissive")
    assert marks(workflow) == ["warning unresolved-reference: ghost"]


def test_a_batch_binds_its_item_and_replaces_the_outputs():
    each = node("each", "llm", {"items": "${log.commits}", "as": "c"}, prompt="${c.subject} ${__index__} ${c.titel}")
    after = node("after", "llm", prompt="${each.results[0].response} ${each.results[0].item} ${each.response}")
    assert marks(chain(LOG, each, after)) == ["unresolved-reference: titel", "unresolved-reference: response"]


def test_names_that_share_the_root_collide():
    assert marks(chain(DATE, node("b", "llm", prompt="${date}"), inputs={"date": {}})) == ['output-collision: "date"']
    assert marks(chain(LOG, node("b", "llm", {"items": [1], "as": "log"}, prompt="${log}"))) == [
        'output-collision: "log"'
    ]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        *(({"source": source}, []) for source in ("${date.stdout}", "$date.stdout", "date.stdout", "${names[0]}")),
        ({"source": "${date.stdot}"}, ["unresolved-reference: stdot"]),
        ({"source": "${date.stdout}.md"}, ['invalid-path: "${date.stdout}.md"']),
        ({}, ['unresolved-reference: "out"']),
    ],
)
def test_outputs(output, expected):
    workflow = chain(DATE, inputs={"names": {"type": "array"}}, outputs={"out": output}, enable_namespacing=True)
    assert marks(workflow, ignore=["unused-value"]) == expected


def test_inputs():
    inputs = {"a": {"default": 1, "stdin": True}, "b": {"stdin": True}}
    workflow = chain(node("n", "llm", prompt="${a} ${b}"), inputs=inputs)
    assert marks(workflow) == ['warning ineffective: "default"', 'schema-violation: "stdin"']
    assert marks(chain(DATE, inputs={"unused": {}}, enable_namespacing=True)) == ['hint unused-value: "unused"']


def routed(*edges, **root):
    nodes = [node(name, "shell", command="true") for name in "abc"]
    edges = [dict(zip(("from", "to", "action"), edge.split(), strict=False)) for edge in edges]
    return {"ir_version": "0.1.0", "enable_namespacing": True, "nodes": nodes, "edges": edges, **root}


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (routed("a b"), "`c` never runs"),
        (routed("a b", "a c"), "two routes for `default`"),
        (routed("a b", "b c", "c a error"), "runs no loops"),
        (routed("a b", "b c success"), "never ends with `success`"),
        (routed("a b", "b c", start_node="d"), "no node here is named `d`"),
        (routed("a b", "a c error", outputs={"x": {"source": "b.stdout"}}), "`b` has not run when `a` takes `error`"),
        ({**routed("b c"), "edges": [{"source": "a", "target": "b"}]}, "write `from` and `to`"),
        (routed("a b", "b c", description="x"), "unknown key `description`"),
        (routed("a b", "b c", ir_version="1"), "is not a version"),
        (routed("a b", "b c", mappings={"a": {}}), "does nothing without a shared store"),
    ],
)
def test_each_fault_of_the_graph_or_the_document_gives_one_finding(workflow, expected):
    assert expected in message(workflow)


READ = node("read", "read-file", file_path="in.txt")


def test_a_flat_store_feeds_parameters_by_name_and_through_mappings():
    write = node("write", "write-file", file_path="out.txt")
    assert marks(chain(READ, write)) == []
    moved = {"read": {"output_mappings": {"content": "text"}}}
    assert marks(chain(READ, write, mappings=moved)) == ['missing-input: "write"']
    assert marks(chain(READ, write, mappings={**moved, "write": {"input_mappings": {"content": "text"}}})) == []


def test_bare_references_may_name_command_line_parameters():
    assert marks(chain(READ, node("ask", "llm", prompt="$content in $language."))) == []
    assert marks(chain(READ, node("ask", "llm", prompt="$contnt"))) == ["unresolved-reference: contnt"]
    assert marks(chain(node("ask", "llm", prompt="$content"), READ)) == ["unresolved-reference: content"]
    declared = chain(node("ask", "llm", prompt="$topic $language"), inputs={"topic": {}})
    assert marks(declared) == ["warning unresolved-reference: language"]


def test_a_flat_store_collides_and_a_namespaced_one_does_not():
    twice = node("a", "llm", prompt="x"), node("b", "llm", prompt="y")
    assert marks(chain(*twice, enable_namespacing=False)) == ['output-collision: "b"']
    assert marks(chain(*twice)) == ['warning output-collision: "b"']
    assert marks(chain(*twice, enable_namespacing=True)) == []


def test_a_fallback_does_not_collide_with_the_node_that_failed():
    workflow = chain(READ, node("again", "read-file", file_path="$error"))
    workflow["edges"][0]["action"] = "error"
    assert marks(workflow) == []


def test_a_saved_workflow_is_unwrapped():
    assert marks({"name": "x", "ir": chain(node("a", "llm", prompt="${ghost}"))}) == ["unresolved-reference: ghost"]


def test_nested_workflows():
    inner = chain(node("ask", "llm", prompt="${topic}"), node("say", "llm", prompt="${ask.x}"), inputs={"topic": {}})
    call = node("call", "workflow", workflow_ir=inner, output_mapping={"a": "b"})
    assert marks(chain(call, node("z", "llm", prompt="${call.b} ${call.a}"))) == [
        'missing-input: "workflow_ir"',
        "unresolved-reference: x",
        "unresolved-reference: a",
    ]
    assert "exactly one source" in message(chain(node("call", "workflow", workflow_name="a", workflow_ref="b")))


WEATHER = {
    "interface": {
        "params": [{"key": "city", "type": "str"}, {"key": "default", "type": "false)"}],
        "outputs": ["raw", {"key": "days", "type": "list[dict]", "structure": {"temp": {"type": "float"}}}],
    }
}


@pytest.mark.parametrize(
    "registry", [{"version": "1", "nodes": {"weather": WEATHER}}, {"weather": WEATHER, "__metadata__": {}}]
)
def test_a_registry_adds_types_and_makes_the_rest_unknown(registry):
    ask = node("ask", "llm", prompt="${w.raw.x} ${w.days[0].temp} ${w.days[0].wind}")
    workflow = chain(node("w", "weather", city="Oslo"), ask, node("x", "wether"))
    assert marks(workflow) == []
    assert marks(workflow, catalogs=registry) == ["unresolved-reference: wind", 'unknown-type: "wether"']


def test_an_mcp_tool_is_found_under_its_server():
    tools = {"tools": [{"name": "post", "inputSchema": {"properties": {"text": {}}, "required": ["text"]}}]}
    workflow = chain(node("p", "mcp-chat-post"), node("z", "llm", prompt="${p.result.x} ${p.other}"))
    assert marks(workflow) == []
    assert marks(workflow, catalogs=tools) == ['missing-input: "p"']


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (chain({"id": "a", "type": "shell", "config": {"command": "x"}}), "unknown key `config`"),
        (chain(DATE, outputs={"x": {"value": "${date.stdout}"}}, enable_namespacing=True), "unknown key `value`"),
        (chain(node("d", "delete-file", file_path="x", confirm_delete=True), enable_namespacing=True), "never from"),
        (chain(node("a", "shell", command=["ls", "-l"])), "write the command as one string"),
        (chain(node("a", "llm", prompt="${inputs.topic}"), inputs={"topic": {}}), "did you mean `topic`?"),
        (chain(DATE, node("a", "llm", prompt="${date.outputs.stdout}")), "did you mean `date.stdout`?"),
        (
            chain(
                DATE,
                node("w", "write-file", file_path="x"),
                mappings={"dat": {"output_mappings": {"stdout": "content"}}},
            ),
            "did you mean `date`?",
        ),
    ],
)
def test_a_misplaced_value_gives_one_finding(workflow, expected):
    assert expected in message(workflow)


@pytest.mark.parametrize("reader", [node("d", "delete-file", file_path="x"), node("p", "mcp-files-delete")])
def test_a_node_may_take_an_input_from_a_flat_store_without_naming_it(reader):
    assert marks(chain(reader, inputs={"confirm_delete": {"type": "boolean"}})) == []
