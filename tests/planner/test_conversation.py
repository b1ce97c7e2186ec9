"""Conversations with a scripted model, through the real litellm."""

import asyncio
import json

import pytest
import yaml
from jsonschema import Draft202012Validator

import wirelint
from scripted_model import MODEL, Failure, choosing, naming, schema_of
from scripted_planner import CATALOG, ScriptedPlanner, asking, planning, task_of
from wirelint.planner import ConversationError, Model, ModelError, PlanError, Planner, build
from wirelint.planner.window import room_in, tokens

REQUEST = "find papers on sea ice and list the open questions"
GOOD = planning("paper_search", "gap_finder")


def planner_for(server, dialect="flow", catalogs=CATALOG, **options):
    return Planner(dialect, catalogs=catalogs, model=Model(MODEL, server.api_base), **options)


async def generated(server, dialect="flow", **options):
    planner = planner_for(server, dialect, quick=True, **options)
    await planner.start(REQUEST)
    built = await planner.generate()
    assert wirelint.check(built.text, catalogs=CATALOG) == []
    assert build(built.plan, dialect, catalogs=CATALOG).text == built.text
    return built


def said(request):
    return "\n".join(message["content"] for message in request["messages"])


async def test_a_conversation_with_questions():
    with ScriptedPlanner(asking(plan=GOOD["plan"], ready_to_generate=True), GOOD | {"plan": None}) as server:
        planner = planner_for(server)
        turn = await planner.start(REQUEST)
        assert (turn.phase, turn.question.kind, turn.is_ready) == ("goal_clarification", "multiple_choice", False)
        with pytest.raises(ConversationError, match="no plan is ready"):
            await planner.generate()
        assert (await planner.respond("since 2020")).is_ready
        built = await planner.generate()
    search, gaps = yaml.safe_load(built.text)["nodes"]
    assert (search["params"], gaps["io_map"]) == ({"query": "sea ice"}, {"papers": "$.paper_search_1.outputs.papers"})
    (values,) = server.asked("values")  # The tiers feed all of the other node.
    assert all(text in said(values) for text in (REQUEST, "Which years?", "since 2020", "Gaps.", "Needs paper_search."))
    assert task_of(values)["inputs"]["limit"] == {"required": False, "schema": {"type": "integer", "maximum": 50}}
    assert len(server.requests) == 3


@pytest.mark.parametrize("dialect", ["flow", "akd", "pflow"])
async def test_a_quick_conversation_lets_no_question_through(dialect):
    with ScriptedPlanner(asking(), asking(plan=GOOD["plan"])) as server:
        await generated(server, dialect)
    assert "cannot be asked" in said(server.asked("turn")[1])


async def test_a_conversation_resumes_from_its_history_after_a_failure():
    with ScriptedPlanner(asking(), Failure(429), GOOD) as server:
        first = planner_for(server)
        await first.start(REQUEST)
        asked_again = await planner_for(server).resume(first.history)
        assert (asked_again.question.text, len(server.requests)) == ("Which years?", 1)
        with pytest.raises(ModelError, match="rate-limited"):
            await first.respond("since 2020")
        second = planner_for(server)
        assert (await second.resume(json.loads(first.history.model_dump_json()), "since 2020")).is_ready
        await second.generate()
    assert [entry.role for entry in second.history.messages] == ["user", "assistant"] * 2


async def test_an_invented_type_goes_back_to_the_model():
    with ScriptedPlanner(planning("papers_search"), GOOD) as server:
        assert (await planner_for(server).start(REQUEST)).is_ready
    assert "did you mean `paper_search`" in server.requests[1]["messages"][-1]["content"]


async def test_a_model_that_insists_on_an_invented_type_is_never_ready():
    with ScriptedPlanner(planning("oracle", message="The workflow is ready.")) as server:
        turn = await planner_for(server).start(REQUEST)
        assert not turn.is_ready
        assert "`oracle`" in turn.problems[0]
        with pytest.raises(ConversationError, match="`oracle`"):
            await planner_for(server, quick=True).start(REQUEST)
    assert len(server.requests) == 6


async def test_the_turn_limit_ends_a_conversation_that_goes_nowhere():
    with ScriptedPlanner(asking()) as server:
        planner = planner_for(server, max_turns=2)
        await planner.start(REQUEST)
        await planner.respond("all")
        with pytest.raises(ConversationError, match="limit of 2 turns"):
            await planner.respond("all")
    assert len(server.requests) == 2


async def test_a_value_outside_its_schema_is_sent_back():
    with ScriptedPlanner(GOOD, values=[{"query": "ice", "limit": 99}, {"query": "ice", "order": "CITED"}]) as server:
        built = await generated(server)
    assert built.plan.nodes[0].inputs == {"query": "ice", "order": "cited"}
    assert "`limit` does not fit" in said(server.asked("values")[1])


async def test_values_that_never_fit_are_left_out_with_a_note():
    notes = []
    with ScriptedPlanner(GOOD, values=[{"query": 3}]) as server:
        built = await generated(server, tell=notes.append)
    assert yaml.safe_load(built.text)["inputs"] == {"query": "string"}
    assert "`paper_search_1` got no values" in notes[0]


async def test_a_text_takes_in_an_earlier_output_and_an_object_comes_as_json():
    def values(request):
        last = task_of(request).get("placeholders", [""])[0]
        return {"query": "ice", "body": f"Open: {last}", "headers": '{"cc": ["me"]}'}

    with ScriptedPlanner(planning("paper_search", "gap_finder", "mail"), values=[values]) as server:
        built = await generated(server, "pflow")
    assert built.plan.nodes[2].inputs == {"body": "Open: ${gap_finder_1.questions}", "headers": {"cc": ["me"]}}


@pytest.mark.parametrize(("confidence", "source"), [(0.9, "gap_finder_1.questions"), (0.5, "body")])
async def test_the_model_maps_what_no_tier_does_if_it_is_confident(confidence, source):
    notes, plan = [], planning("paper_search", "gap_finder", "mail")
    with ScriptedPlanner(plan, source=[choosing("questions", confidence)]) as server:
        built = await generated(server, tell=notes.append)
    assert built.wires[-1][:3] == ("mail_1", "body", source)
    assert bool(notes) == (confidence < 0.8)
    assert "sea ice" not in said(server.asked("source")[0])


async def test_the_model_is_not_offered_a_sibling():
    plan = planning("paper_search", "gap_finder", {"type": "mail", "depends_on": ["paper_search"]})
    with ScriptedPlanner(plan, source=[choosing("papers")]) as server:
        await generated(server, "pflow")
    assert schema_of(*server.asked("source"))["properties"]["source"]["enum"] == ["paper_search_1.papers", "none"]


@pytest.mark.parametrize(("name", "key"), [("ice_papers", "ice_papers"), ("no good", "paper_search_1_papers")])
async def test_the_model_names_what_collides(name, key):
    with ScriptedPlanner(planning("paper_search", "paper_search", "gap_finder"), names=[naming(name)]) as server:
        assert (await generated(server)).moved == {"paper_search_1.papers": key}


async def test_a_round_of_repair_adds_a_step():
    with ScriptedPlanner(planning("gap_finder"), GOOD) as server:
        built = await generated(server, "akd")
    assert [node.id for node in built.plan.nodes] == ["paper_search_1", "gap_finder_1"]
    assert "nothing supplies the input `papers`" in server.asked("turn")[1]["messages"][-1]["content"]


async def test_a_round_of_repair_mends_a_value():
    with ScriptedPlanner(GOOD, values=[{"query": "${ghost.outputs.x}"}, {"query": "ice"}]) as server:
        assert (await generated(server)).plan.nodes[0].inputs == {"query": "ice"}
    assert "`ghost`" in task_of(server.asked("values")[1])["problems_to_mend"][0]


async def test_repair_stops_after_three_rounds_and_keeps_the_plan():
    with ScriptedPlanner(planning("gap_finder", "paper_search")) as server, pytest.raises(PlanError) as caught:
        await generated(server, "akd")
    assert len(server.asked("turn")) == 1 + 3
    assert caught.value.plan.nodes[1].inputs == {"query": "sea ice"}


async def test_a_long_conversation_and_a_large_catalog_fit_the_window():
    filler = {f"tool_{number}": {"description": "Turns widgets into gadgets. " * 5} for number in range(500)}
    with ScriptedPlanner(asking(plan=planning("mail")["plan"]), asking()) as server:
        planner = planner_for(server, catalogs=[CATALOG, {"nodes": filler}], window=8000)
        await planner.start(REQUEST)
        for number in range(12):
            await planner.respond(f"answer {number} " + "blah " * 300)
    last = server.requests[-1]
    assert tokens(said(last)) <= 6000
    kept = (REQUEST, "answer 11", "answer 10", "Needs mail.", '"type": "paper_search"', '"type": "mail"', "503 types")
    assert [text for text in kept if text not in said(last)] == []
    assert "answer 0" not in said(last)


async def test_the_window_of_a_listed_model_is_known():
    assert await room_in(Model("openai/gpt-4o-mini"), None) > await room_in(Model(MODEL), None)


async def test_conversations_overlap():
    def values(request):
        return {"query": request["messages"][1]["content"]}

    async def query_for(server, request):
        planner = planner_for(server)
        await planner.start(request)
        return (await planner.generate()).plan.nodes[0].inputs["query"]

    topics = [f"topic {number}" for number in range(8)]
    with ScriptedPlanner(GOOD, values=[values]) as server:
        assert await asyncio.gather(*(query_for(server, topic) for topic in topics)) == topics


def objects_in(schema):
    if isinstance(schema, dict | list):
        yield from [schema] if "properties" in schema else []
        for member in schema.values() if isinstance(schema, dict) else schema:
            yield from objects_in(member)


async def test_every_example_fits_its_schema_and_every_schema_is_strict():
    plan = planning("paper_search", "paper_search", "gap_finder", "mail")
    with ScriptedPlanner(plan, source=[choosing("questions")], names=[naming("ice")]) as server:
        await planner_for(server).start(REQUEST)
        await generated(server)
    assert all(server.asked(kind) for kind in ("turn", "values", "source", "names"))
    examples = 0
    for request in server.requests:
        Draft202012Validator.check_schema(schema := schema_of(request))
        for each in objects_in(schema):
            assert (each["required"], each["additionalProperties"]) == (list(each["properties"]), False)
        for line in request["messages"][0]["content"].splitlines():
            if line.startswith("Example: "):
                Draft202012Validator(schema).validate(json.loads(line.removeprefix("Example: ")))
                examples += 1
    assert examples == 3
