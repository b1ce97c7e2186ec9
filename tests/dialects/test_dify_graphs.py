"""Branches, joins, containers and collisions."""

from itertools import pairwise

import pytest

from dify_apps import (
    aggregator,
    answer,
    app,
    assign,
    code,
    end,
    gate,
    if_else,
    inside,
    iteration,
    llm,
    loop,
    node,
    start,
    template,
    variables,
)
from fixing import fixed
from support import as_text, findings, marks, message

A, B = "{{#a.text#}}", "{{#b.text#}}"
EITHER = "s>g g:true>a>r g:false>b>r"
BOTH = "s>a>r s>b>r"
STATE = {"conversation_variables": variables(notes="array[string]", topic="string", turns="number")}


def rules(workflow):
    return [mark.split(":")[0] for mark in marks(workflow)]


def after_a_choice(reader):
    nodes = {"s": start(), "g": gate(), "a": llm(), "b": llm(), "r": reader}
    is_template = reader["type"] == "template-transform"
    return app(
        {**nodes, "z": answer("{{#r.output#}}" if is_template else "")},
        f"{EITHER} r:{'false' if 'cases' in reader else ''}>z",
    )


def tool(is_required):
    parameters = {"q": {"type": "variable", "value": ["a", "text"]}}
    return node("tool", tool_parameters=parameters, paramSchemas=[{"name": "q", "required": is_required}])


@pytest.mark.parametrize(
    ("reader", "expected"),
    [
        (llm(A), ["maybe-missing"]),
        (gate("a.text"), ["maybe-missing"]),
        (gate("sys.query", "a.text"), ["warning maybe-missing"]),
        (tool(True), ["maybe-missing"]),
        (tool(False), ["warning maybe-missing"]),
        (answer(A), ["warning maybe-missing"]),
        (template("{{ x }}", x="a.text"), ["warning maybe-missing"]),
        (template("{{ x or 'nothing' }}", x="a.text"), ["hint maybe-missing"]),
        (code(x="a.text"), ["hint maybe-missing"]),
        (end(x="a.text"), ["hint maybe-missing"]),
        (aggregator("a.text", "b.text"), []),
    ],
)
def test_a_skipped_node_is_as_grave_as_what_the_reader_then_does(reader, expected):
    assert rules(after_a_choice(reader)) == expected


def test_the_branch_is_named_as_the_editor_shows_it():
    assert message(after_a_choice(llm(A))).startswith(
        "`A` has not run when `G` takes its ELSE branch, but `R` reads it"
    )
    sort = node("question-classifier", classes=[{"id": "1", "name": "Orders"}, {"id": "2", "name": "Other"}])
    nodes = {"s": start(), "g": sort, "a": llm(), "r": answer(A)}
    assert "when `G` picks `Other`" in message(app(nodes, "s>g g:1>a>r g:2>r"))


def test_joins():
    nodes = {"s": start(), "a": llm(), "b": llm(), "r": answer(A + B)}
    assert marks(app(nodes, BOTH)) == []
    assert marks(app({**nodes, "g": gate()}, "s>g g:true>a>r g:true>b>r")) == []
    assert marks(app({**nodes, "g": gate()}, "s>g g:true>a>r s>b>r")) == ["warning maybe-missing: a"]
    assert message(app(nodes, "s>a>r s>b")) == "`B` does not run before `R`; add a route from `B` to `R`"


def test_aggregators():
    def merging(edges, *candidates):
        nodes = {"s": start(), "a": llm(), "b": llm(), "r": aggregator(*candidates), "z": answer("{{#r.output#}}")}
        return app({**nodes, "g": gate()} if "g" in edges else nodes, f"{edges} r>z")

    assert marks(merging(EITHER, "a.text", "b.text")) == []
    assert marks(merging(EITHER, "a.text", "sys.query")) == []
    assert rules(merging(EITHER, "sys.query", "a.text")) == ["warning ineffective"]
    assert message(merging(EITHER, "a.text")).startswith("`R.output` is missing when `G` takes its ELSE branch")
    assert message(merging(BOTH, "a.text", "b.text")).startswith("`B.text` is never used: `R` takes the first value")
    assert message(merging(EITHER, "a.text", "b.text", "s.x")).startswith("`S` has no field `x`")
    assert rules(merging(EITHER, "a.text", "b.text", "g.selected_case_id")) == ["warning ineffective"]
    assert marks(merging(BOTH, "a.usage.maybe", "b.text")) == []


def failing(edges, reader):
    nodes = {"s": start(), "a": llm(error_strategy="fail-branch"), "b": llm(), "r": reader, "z": answer()}
    return app(nodes, f"s>a {edges} r>z")


def test_fail_branches():
    error = "{{#a.error_message#}}"
    assert marks(failing("a>r a:fail-branch>b", llm(A))) == []
    assert marks(failing("a>b a:fail-branch>r", llm(error))) == []
    assert "on the fail branch of `A`" in message(failing("a>b a:fail-branch>r", llm(A)))
    assert message(failing("a>r a:fail-branch>b", llm(error))).startswith(
        "`A.error_message` exists only when `A` fails"
    )
    for edges in ("a>r a:fail-branch>b>r", "a>r a:fail-branch>b>r s>r", "a>r s>b>r"):
        assert message(failing(edges, llm(A))).startswith("`A.text` is missing when `A` fails")
    assert "when `A` succeeds" in message(failing("a>r a:fail-branch>b>r", llm(error)))
    assert marks(failing("a>r a:fail-branch>b>r", aggregator("a.text", "b.text"))) == []


def test_default_values():
    def reading(name):
        fallible = llm(error_strategy="default-value", default_value=[{"key": "text", "value": "Sorry"}])
        return marks(app({"s": start(), "a": fallible, "z": answer(f"{{{{#a.{name}#}}}}")}))

    assert reading("text") == []
    assert reading("usage") == ["warning maybe-missing: usage"]
    assert reading("error_type") == ["warning maybe-missing: error_type"]


def test_handles():
    nodes = {"s": start(), "g": gate(), "a": llm(), "r": answer(A)}
    assert marks(app(nodes, "s>g g:true>a>r g:removed>r")) == ['invalid-route: "removed"']
    assert marks(app(nodes, "s:anything>g g:true>a:fail-branch>r")) == ['warning ineffective: "fail-branch"']
    assert marks(app({**nodes, "g": node("if-else")}, "s>g g:true>a>r")) == []
    assert rules(app({**nodes, "g": node("human-input")}, "s>g g:approve>a>r g:__timeout>r")) == [
        "warning maybe-missing"
    ]


def test_an_orphan_is_an_error_only_when_it_blocks():
    nodes = {"s": start(), "a": llm(), "b": llm(), "r": answer()}
    assert marks(app(nodes, "s>r a>b")) == ['warning orphaned-node: "a"']
    assert marks(app(nodes, "s>r a>b>r")) == ['orphaned-node: "a"']
    assert "`R` waits for it" in message(app({**nodes, "r": answer(B)}, "s>r a>b>r"))
    assert rules(app({**nodes, "r": answer(B)}, "s>r a>b")) == ["warning orphaned-node", "unresolved-reference"]


def test_structure():
    nodes = {"s": start(), "a": llm(), "r": answer()}
    assert marks(app(nodes, "s>a s>r")) == []
    assert rules(app({"s": start(), "a": llm()})) == ["dead-end"]
    assert rules(app({"a": llm(), "r": answer()})) == ["dead-end"]
    assert marks(app(nodes, "s>x a>r")) == ['unknown-node: "x"']
    assert "through `A` and `R`" in message(app(nodes, "s>a>r>a"))
    assert rules(app({**nodes, "t": node("trigger-schedule")}, "s>a>r t>a")) == ["schema-violation"]


def test_notes_and_repeated_ids():
    workflow = app({"s": start(), "a": llm(), "r": answer(A)})
    graph = workflow["workflow"]["graph"]
    graph["nodes"].append({"id": "a", "type": "custom-note", "data": {"type": "", "text": "{{#x.y#}}"}})
    assert marks(workflow) == []
    graph["nodes"].append({"id": "a", "data": code()})
    assert message(workflow) == "two nodes are named `a`; rename one of them"
    graph["nodes"].pop()
    graph["edges"][0]["id"] = graph["edges"][1]["id"] = "e"
    assert marks(workflow) == ['schema-violation: "e"']


def test_one_trigger_fires_in_a_run():
    nodes = {"t": node("trigger-schedule"), "u": node("trigger-plugin"), "r": llm("{{#u.event#}}")}
    assert "`U` has not run when the run begins at `T`" in message(app(nodes, "t>r u>r"))


def iterating(child="", after="", result="a.text", items="sys.files", edges="s>i>z m>a"):
    body = inside("i", m=node("iteration-start"), a=llm(child))
    return app({"s": start(), "i": iteration(items, result, "m"), **body, "z": answer(after)}, edges)


def test_iteration_scope():
    assert marks(iterating("{{#i.item.name#}} {{#i.index#}} {{#sys.query#}}", "{{#i.output#}}")) == []
    assert marks(iterating("{{#i.item.title#}}")) == ["unresolved-reference: title"]
    assert marks(iterating("{{#i.output#}}")) == ["unresolved-reference: output"]
    assert message(iterating(after="{{#i.item#}}")).startswith("`I.item` exists only inside `I`")
    assert message(iterating(after=A)).startswith("`A` runs inside `I`")
    assert message(iterating("{{#z.answer#}}")).startswith("`Z` runs after `A`")
    assert message(iterating(after="{{#i.output#}}", edges="s>i s>z m>a")).startswith("`I` does not run before `Z`")
    assert marks(iterating(result="a.txt")) == ["unresolved-reference: txt"]
    assert rules(iterating(items="sys.query")) == ["type-mismatch"]


def test_container_structure():
    assert marks(iterating(result="i.item", edges="s>i>z")) == ['warning orphaned-node: "a"']
    assert "leaves the body of `I`" in message(iterating(edges="s>i m>a>z"))
    assert "enters the body of `I`" in message(iterating(edges="s>i>z s>a m>a"))
    strays = inside("gone", a=llm("{{#gone.item#}}"), b=llm())
    assert marks(app({"s": start(), "z": answer(), **strays}, "s>z a>b")) == ['unknown-node: "gone"']
    knot = {**inside("k", l=loop("k")), **inside("l", k=loop("l"))}
    assert marks(app({"s": start(), "z": answer(), **knot}, "s>z")) == ['schema-violation: "l"']


def test_an_old_iteration_begins_at_an_ordinary_child():
    workflow = app({"s": start(), "i": iteration("sys.files", "a.text", "a"), "a": llm(), "z": answer()}, "s>i>z")
    workflow["workflow"]["graph"]["nodes"][2]["parentId"] = "i"
    assert marks(workflow) == []


def test_an_item_that_skips_the_result():
    nodes = {"s": start(), "i": iteration("sys.files", "a.text", "g"), **inside("i", g=gate(), a=llm()), "z": answer()}
    assert "`G` takes its ELSE branch, but `I` reads it" in message(app(nodes, "s>i>z g:true>a"))


def looping(edges, until=(), after="", **body):
    nodes = {"s": start(), "l": loop("m", until, n="number"), **inside("l", m=node("loop-start"), **body)}
    return app({**nodes, "z": answer(after)}, f"s>l>z {edges}")


def test_loops():
    count = assign("l.n", "+=", 1)
    assert marks(looping("m>a>b", ["l.n", "b.text"], "{{#l.n#}} {{#l.loop_round#}}", a=count, b=llm("{{#l.n#}}"))) == []
    assert marks(looping("m>a", a=assign("l.m", "+=", 1))) == ["unresolved-reference: m"]
    assert message(looping("m>a m>b", a=count, b=count)).startswith(
        "`A` and `B` can run at the same time, and both write `L.n`"
    )
    assert rules(looping("m>g g:true>a", ["a.text"], g=gate(), a=llm())) == ["maybe-missing"]
    assert marks(looping("m>g g:true>a g:false>x", ["a.text"], g=gate(), a=llm(), x=node("loop-end"))) == []


def assigning(edges, **nodes):
    return app({"s": start(), **nodes, "r": answer()}, edges, **STATE)


def test_assigners_race_only_when_both_can_run_unordered():
    note = assign("conversation.notes", "append", "sys.query")
    assert marks(assigning(BOTH, a=note, b=note)) == ["output-collision: notes"]
    assert marks(assigning("s>a>b>r", a=note, b=note)) == []
    assert marks(assigning(EITHER, g=gate(), a=note, b=note)) == []
    assert marks(assigning(BOTH, a=note, b=assign("conversation.turns", "+=", 1))) == []


def test_a_value_is_lost_only_if_no_later_turn_can_read_it():
    topic = assign("conversation.topic", "over-write", "sys.query")
    assert marks(assigning("s>a>b>r", a=topic, b=topic)) == ["warning output-collision: topic"]
    assert marks(assigning("s>a>g g:true>b>r", g=gate(), a=topic, b=topic)) == []
    assert marks(assigning("s>a>l>b>r", a=topic, l=loop("c"), **inside("l", c=topic), b=topic)) == []


def test_assigners_in_containers():
    note = assign("conversation.notes", "append", "sys.query")

    def each(**data):
        return {"i": iteration("sys.files", "i.item", "a", **data), **inside("i", a=note)}

    assert marks(assigning("s>i>r", **each())) == []
    assert marks(assigning("s>i>r", **each(is_parallel=True, parallel_nums=1))) == []
    assert message(assigning("s>i>r", **each(is_parallel=True))).startswith("`A` runs for several items at once")
    assert rules(assigning("s>l>r s>b>r", l=loop("a"), **inside("l", a=note), b=note)) == ["output-collision"]


@pytest.mark.parametrize(
    ("target", "operation", "value", "is_right"),
    [
        ("turns", "+=", 1, True),
        ("topic", "+=", 1, False),
        ("turns", "+=", "sys.dialogue_count", False),
        ("turns", "set", 0, True),
        ("notes", "set", 0, False),
        ("topic", "append", "sys.query", False),
        ("notes", "append", "conversation.notes", False),
        ("notes", "extend", "conversation.notes", True),
        ("notes", "extend", "sys.query", False),
        ("topic", "remove-last", None, False),
        ("topic", "clear", None, True),
        ("topic", "over-write", "sys.files", False),
    ],
)
def test_operations_suit_their_variables(target, operation, value, is_right):
    workflow = assigning("s>a>r", a=assign(f"conversation.{target}", operation, value))
    assert rules(workflow) == ([] if is_right else ["type-mismatch"])


def test_an_undeclared_target():
    assert marks(assigning("s>a>r", a=assign("conversation.topik", "clear"))) == ["unresolved-reference: topik"]


def test_ends_that_share_a_name():
    def ending(edges, name="result"):
        ends = {"a": end(**{name: "sys.user_id"}), "b": end(**{name: "sys.app_id"})}
        return app({"s": start(), "g": gate(), **ends}, f"s>g {edges}", mode="workflow")

    assert marks(ending("g:true>a g:false>b")) == []
    assert marks(ending("g:true>a g:true>b")) == ['output-collision: "result"']
    assert marks(ending("g:true>a g:true>b", "answer")) == []
    twice = end(result="sys.user_id")
    twice["outputs"] *= 2
    assert marks(app({"s": start(), "a": twice})) == ['warning output-collision: "result"']


def test_forty_branches_in_a_row_are_decided_exactly():
    """To try each combination would never end, and to give up would miss the one finding."""
    nodes, edges, last = {"s": start(), "b": llm()}, ["s>b>r"], "s"
    for n in range(40):
        nodes |= {f"g{n}": gate(), f"a{n}": llm(), f"j{n}": llm()}
        edges.append(f"{last}>g{n} g{n}:true>a{n}>j{n} g{n}:false>j{n}")
        last = f"j{n}"
    nodes["r"] = answer("{{#b.text#}} {{#j39.text#}} {{#j0.text#}} {{#a17.text#}}")
    (finding,) = findings(app(nodes, " ".join([*edges, f"{last}>r"])))
    assert finding.message.startswith("`A17` has not run when `G17` takes its ELSE branch")


def test_renaming_an_output_of_the_workflow_is_no_safe_fix():
    nodes = {"s": start(), "g": gate("sys.user_id"), "y": end(o="sys.user_id"), "z": end(o="sys.app_id")}
    racing = app(nodes, "s>y s>g g:true>z", mode="workflow")
    assert fixed(racing) == as_text(racing) != fixed(racing, unsafe=True)


def gated_twice(first, second, **reader):
    """`a` runs if the first test holds, and `r` if the second does."""
    nodes = {"s": start(q="paragraph"), "g": if_else(first), "a": llm(), "h": if_else(second), "z": answer()}
    return nodes | (reader or {"r": llm(A)})


@pytest.mark.parametrize(
    ("first", "second", "is_safe"),
    [
        ("s.q is deep", "s.q is deep", True),
        ("s.q is_not quick", "s.q is deep", True),
        ("s.q not_empty stale", "s.q is deep", True),
        ("s.q contains x", "s.q contains x", True),
        ("s.q contains x", "s.q not_contains x", False),
        ("s.q is deep", "s.q is quick", False),
        ("s.q is deep", "s.q not_empty", False),
        ("s.q is deep", "sys.query is deep", False),
    ],
)
def test_gates_that_test_one_variable_agree(first, second, is_safe):
    edges = "s>g g:true>a>h g:false>h h:true>r>z"
    assert marks(app(gated_twice(first, second), edges)) == ([] if is_safe else ["maybe-missing: a"])
    body = {"r": iteration("sys.files", "b.text", "b"), **inside("r", b=llm(A))}
    assert marks(app(gated_twice(first, second, **body), edges)) == ([] if is_safe else ["maybe-missing: a"])


@pytest.mark.parametrize(("second", "count"), [("s.q is_not deep", 0), ("s.q is quick", 1)])
def test_an_aggregator_has_a_value_if_opposite_gates_feed_it(second, count):
    nodes = gated_twice("s.q is deep", second, b=llm(), m=aggregator("a.text", "b.text"), z=answer("{{#m.output#}}"))
    assert len(marks(app(nodes, "s>g g:true>a>h g:false>h h:true>b>m h:false>m>z"))) == count


@pytest.mark.parametrize(("second", "count"), [("s.q is quick", 0), ("s.q not_empty", 1)])
def test_ends_behind_gates_that_exclude_each_other_do_not_collide(second, count):
    gates = {"s": start(q="paragraph"), "g": if_else("s.q is deep"), "h": if_else(second)}
    nodes = gates | {"y": end(result="s.q"), "z": end(result="s.q")}
    assert len(marks(app(nodes, "s>g g:true>y s>h h:true>z", "workflow"))) == count


def newer_agent(**data):
    return node("agent", version="2", agent_node_kind="dify_agent", **data)


@pytest.mark.parametrize("strategy", [{}, {"error_strategy": "fail-branch"}])
def test_an_agent_takes_one_of_its_routes(strategy):
    routes = {"enabled": True, "routes": [{"id": "good", "label": "Fine"}, {"id": "bad"}]}
    nodes = {"s": start(), "g": newer_agent(agent_output_routes=routes, **strategy), "a": llm(), "b": llm()}
    edges = "s>g g:good>a>m g:bad>b>m>z"
    assert marks(app(nodes | {"m": aggregator("a.text", "b.text"), "z": answer("{{#m.output#}}")}, edges)) == []
    assert "when `G` takes the route `Fine`" in message(app(nodes | {"m": llm(B), "z": answer()}, edges))


def test_a_newer_agent_reads_its_task_and_gives_what_it_declares():
    def after_agent(task, read):
        agent = newer_agent(agent_task=task, agent_declared_outputs=[{"name": "score", "type": "number"}])
        return marks(app({"s": start(q="paragraph"), "g": agent, "z": answer(read)}))

    assert after_agent("", "{{#g.json.deep#}} {{#g.score#}}") == []
    assert after_agent("{{#s.query#}}", "") == ["unresolved-reference: query"]
    assert after_agent("", "{{#g.score.high#}}") == ["unresolved-reference: high"]


def test_a_trigger_repeats_the_system_variables():
    ending = node("end", outputs=[{"variable": "user", "value_selector": ["t", "sys.user_id"]}])
    assert marks(app({"t": node("trigger-webhook"), "z": ending}, mode="workflow")) == []


def test_a_retrieval_reads_its_attachments():
    search = node("knowledge-retrieval", query_attachment_selector=["s", "photo"])
    assert marks(app({"s": start(photo="file"), "k": search, "z": answer()})) == []


def test_only_the_files_are_under_userinput():
    assert marks(app({"s": start(), "z": answer("{{#userinput.files#}}")})) == []
    assert "read `sys.query`" in message(app({"s": start(), "z": answer("{{#userinput.query#}}")}))
    assert marks(app({"userinput": start(q="paragraph"), "z": answer("{{#userinput.q#}}")})) == []


def test_an_aggregator_may_come_before_the_gates():
    nodes = gated_twice("s.q is deep", "s.q is deep", b=llm(), m=aggregator("a.text", "b.text"), r=llm(A))
    assert marks(app(nodes, "s>g g:true>a>m g:false>b>m>h h:true>r>z")) == []


def test_gates_do_not_agree_across_an_assignment():
    nodes = {"s": start(), "g": if_else("conversation.topic empty"), "w": assign("conversation.topic", "set", 1)}
    nodes |= {"a": llm(), "h": if_else("conversation.topic not_empty"), "r": llm(A), "z": answer()}
    declared = {"conversation_variables": variables(topic="number")}
    assert marks(app(nodes, "s>g g:true>w>h g:false>a>h h:true>r>z", **declared)) == ["maybe-missing: a"]
    assert marks(app(nodes, "s>g g:true>h g:false>a>h h:true>r>w>z", **declared)) == []


def test_a_failure_is_found_behind_gates_that_agree():
    nodes = gated_twice("s.q is deep", "s.q is deep") | {"a": llm(error_strategy="fail-branch")}
    assert "when `A` fails" in message(app(nodes, "s>g g:true>a>h a:fail-branch>h g:false>h h:true>r>z"))


@pytest.mark.parametrize(("joint", "count"), [("and", 0), ("or", 1)])
def test_an_earlier_condition_of_a_gate_guards_a_later_one(joint, count):
    nodes = gated_twice("s.q is deep", "s.q empty", h=if_else("s.q is deep", "a.text contains x", joint=joint))
    assert len(marks(app(nodes, "s>g g:true>a>h g:false>h h:true>z"))) == count


def test_an_unrelated_skip_is_found_when_the_gates_are_too_many_to_relate():
    gates = {f"g{number}": if_else(f"s.q = {-number}") for number in range(400)}
    nodes = {"s": start(q="number"), **gates, "u": if_else("sys.query is x"), "a": llm(), "r": llm(A), "z": answer()}
    edges = " ".join(f"{one}:true>{other} {one}:false>{other}" for one, other in pairwise([*gates, "u"]))
    assert marks(app(nodes, f"s>g0 {edges} u:true>a>r u:false>r>z")) == ["maybe-missing: a"]


def test_what_the_engine_passes_over_may_name_a_node_that_is_gone():
    gone = {"type": "mixed", "value": "{{#gone.text#}}"}
    tools = [{"enabled": False, "parameters": {"p": gone}}, {"parameters": {"p": {"auto": 1, "value": gone}}}]
    nodes = {
        "s": start(),
        "a": node("agent", agent_parameters={"tools": {"type": "constant", "value": tools}}),
        "t": node("tool", paramSchemas=[{"name": "kept"}], tool_parameters={"dropped": gone}),
        "g": if_else("sys.query not_empty {{#gone.text#}}"),
        "z": answer(),
    }
    assert marks(app(nodes, "s>a>t>g g:true>z")) == []


def test_an_aggregator_may_fall_back_from_a_part_of_an_input():
    nodes = {"s": start(f="file", u="paragraph"), "m": aggregator("s.f.url", "s.u"), "z": answer("{{#m.output#}}")}
    assert marks(app(nodes)) == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("{% if 1 %}{{ a }}{% endif %}", "hint"),
        ("{{ [a] | select | join }}", "hint"),
        ("{% if 1 %}{% endif %}{{ a }}", "warning"),
    ],
)
def test_jinja_may_cope_with_a_skipped_value(text, severity):
    nodes = {"s": start(), "g": gate(), "a": llm(), "t": template(text, a="a.text"), "z": answer("{{#t.output#}}")}
    assert [each.severity for each in findings(app(nodes, "s>g g:true>a>t g:false>t>z"))] == [severity]


@pytest.mark.parametrize(("version", "severity"), [("0.4.0", "error"), ("0.5.0", "warning"), ("0.10.0", "warning")])
def test_a_newer_workflow_runs_without_an_end(version, severity):
    workflow = app({"s": start(), "a": llm()}, mode="workflow") | {"version": version}
    assert [(each.rule, each.severity) for each in findings(workflow)] == [("dead-end", severity)]


def test_an_aggregator_may_fall_back_from_the_files_of_a_model():
    nodes = {"s": start(), "a": llm(), "m": aggregator("a.files", "sys.files"), "z": answer("{{#m.output#}}")}
    assert marks(app(nodes)) == []
    assert marks(app(nodes | {"a": node("http-request")})) != []
