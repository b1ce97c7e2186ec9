"""Definitions that a deployment template holds as text, and those that it does not hold at all."""

import json
from textwrap import indent

import pytest
import yaml

from dialects.asl_support import chain, given, read, step, task
from fixing import fixes
from support import findings, marks, message, report_of, run, write_files
from wirelint.engine import Options, lint
from wirelint.ide.completion import complete
from wirelint.ide.hover import hover
from wirelint.ide.outline import outline
from wirelint.ide.renaming import rename_at
from wirelint.syntax.changes import EditRefusedError, apply_edits

KIND = "AWS::StepFunctions::StateMachine"
PARTITION = {"Ref": "AWS::Partition"}
IN_ANY_PARTITION = "arn:${AWS::Partition}:states:::lambda:invoke"


def stack(**properties):
    return {"Resources": {"Machine": {"Type": KIND, "Properties": properties}}}


def yaml_stack(definition, key="DefinitionString"):
    return (
        f"Resources:\n  Machine:\n    Type: {KIND}\n    Properties:\n      {key}: {indent(definition, ' ' * 8)[8:]}\n"
    )


def in_json(definition):
    return json.dumps(stack(DefinitionString=definition), indent=2)


def lines_of(machine):
    return json.dumps(machine, indent=2).split("\n")


def synthesised(machine):
    before, after = json.dumps(machine, separators=(",", ":")).split("${AWS::Partition}")
    return in_json({"Fn::Join": ["", [before, PARTITION, after]]})


FORMS = {
    "quoted": lambda machine: in_json(json.dumps(machine, indent=2)),
    "substituted": lambda machine: in_json({"Fn::Sub": json.dumps(machine)}),
    "with variables": lambda machine: in_json({"Fn::Sub": [json.dumps(machine, indent=1), {"A": PARTITION}]}),
    "lines": lambda machine: in_json({"Fn::Join": ["\n", lines_of(machine)]}),
    "synthesised": synthesised,
    "single quotes": lambda machine: yaml_stack("!Sub '" + "\n".join(lines_of(machine)) + "'"),
    "folded quotes": lambda machine: yaml.safe_dump(stack(DefinitionString=json.dumps(machine, indent=2)), width=9999),
    "tagged lines": lambda machine: yaml_stack("!Join\n- ''\n-\n" + "".join(f"  - '{x}'\n" for x in lines_of(machine))),
    "block": lambda machine: yaml_stack("!Sub |\n" + json.dumps(machine, indent=2)),
    "folded block": lambda machine: yaml_stack(">-\n" + json.dumps(machine, indent=2)).replace("\n", "\r\n"),
}
in_each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def order(path="$.order.id", name="Charge", **fields):
    first = given({"order": {"id": 1}}, Comment='say "é" \\ 🚀')
    return chain(**{"Make": first, name: task(IN_ANY_PARTITION, **fields), "Ship": read(path)})


def deployed(text):
    """The definition that a template gives, by other readers than ours."""

    def evaluate(value):
        match value:
            case {"Fn::Sub": str(inner) | [inner, _]}:
                return inner
            case {"Fn::Join": [delimiter, items]}:
                return delimiter.join(map(evaluate, items))
        return "${AWS::Partition}" if value == PARTITION else value

    def long_form(loader, name, node):
        is_scalar = isinstance(node, yaml.ScalarNode)
        return {f"Fn::{name}": node.value if is_scalar else loader.construct_sequence(node, deep=True)}

    loader = type("Loader", (yaml.SafeLoader,), {})
    loader.add_multi_constructor("!", long_form)
    root = json.loads(text) if text[0] == "{" else yaml.load(text, loader)
    return json.loads(evaluate(root["Resources"]["Machine"]["Properties"]["DefinitionString"]))


def renamed(text, old, new):
    return apply_edits(text, rename_at(report_of(text), text.index(old), new))


@in_each_form
def test_a_finding_is_at_its_place_in_the_template(form):
    assert marks(form(order(ResultPath=None))) == []
    assert marks(form(order("$.Payload.a"))) == []
    assert marks(form(order("$.Paylod.a"))) == ["unresolved-reference: Paylod"]


@in_each_form
def test_a_fix_is_escaped_as_its_string_needs(form):
    results = [deployed(text) for text in fixes(form(order())).values()]
    assert order(ResultPath="$.charge") in results


@in_each_form
def test_a_rename_is_escaped_as_its_string_needs(form):
    text, name = form(order(ResultPath=None)), 'it\'s "é" \\'
    assert deployed(renamed(text, "Charge", name)) == order(name=name, ResultPath=None)
    assert renamed(renamed(text, "Charge", "Pay"), "Pay", "Charge") == text


@in_each_form
def test_the_editor_features_work_inside_the_string(form):
    machine = order(ResultPath=None)
    machine["States"]["Make"]["Result"] |= {"other": 1, "odd one": 2}
    report = report_of(text := form(machine))
    offset = text.index("order.id")
    assert text[slice(*hover(report, offset).span)] == "order"
    assert [entry.name for entry in outline(report)] == ["Make", "Charge", "Ship"]
    completed = [deployed(apply_edits(text, [each.edit])) for each in complete(report, offset)]
    paths = {each["States"]["Ship"]["Parameters"]["value.$"] for each in completed}
    assert {"$.order.id", "$.other.id"} <= paths <= {"$.order.id", "$.other.id", "$['odd one'].id"}


def test_a_completion_that_would_need_escapes_is_not_offered():
    text = FORMS["quoted"](order(name='say "x"', ResultPath=None))
    assert [each.label for each in complete(report_of(text), text.index("Make"))] == ["Make", "Ship"]


def joined(*items):
    return in_json({"Fn::Join": ["", list(items)]})


def test_broken_json_in_a_string_is_reported_where_it_breaks():
    text = json.dumps(chain(A=step()))
    assert marks(in_json(text.replace("true", "yes"))) == ["syntax-error: yes"]
    assert marks(in_json(text.replace("true", 'true, "End": true'))) == ['duplicate-key: \\"End\\"']
    assert marks(in_json('{"Comment": "", "states": {}}'))[-1].startswith("schema-violation")


def test_a_computed_part_may_be_a_value_or_a_key():
    start, delay = '{"StartAt": "A", "States": {"A": {"Type": "Wait", "Seconds": ', {"Ref": "Delay"}
    keys = [', "Assign": {"', {"Ref": "One"}, '": 1, "', {"Ref": "Two"}, '": 2}']
    assert marks(joined(start, delay, *keys, ', "Next": "B"}}}')) == ['unknown-node: \\"B\\"']


@pytest.mark.parametrize("before", ['"End": true', '"End": true, ', '"End": '])
def test_a_computed_part_that_may_hold_structure_is_no_syntax_error(before):
    after = ' "Comment": ""}}}' if before == '"End": ' else "}}}"
    text = joined('{"StartAt": "A", "States": {"A": {"Type": "Pass", ' + before, {"Ref": "More"}, after)
    assert marks(text) == ['unknown-dialect: "DefinitionString"']


@pytest.mark.parametrize(
    "value",
    ["#{Delay}", "${self:custom.${opt:stage}.delay}", "{{resolve:ssm:delay}}", "{{resolve:ssm:/${Stage}/delay}}"],
)
def test_a_nested_variable_or_a_dynamic_reference_is_no_syntax_error(value):
    text = in_json('{"StartAt": "A", "States": {"A": {"Type": "Wait", "Seconds": ' + value + ', "End": true}}}')
    assert marks(text) == ([] if value.startswith("$") else ['unknown-dialect: "DefinitionString"'])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (joined('{"StartAt": "First", "States": {"Fir', 'st": {"Type": "Succeed"}}}'), "one quoted string"),
        (yaml_stack("""&a '{"StartAt": "First", "States": {"First": {"Type": "Succeed"}}}'""") + "b: *a", "anchor"),
    ],
)
def test_an_edit_that_cannot_be_exact_is_refused(text, words):
    with pytest.raises(EditRefusedError, match=words):
        renamed(text, "First", "Other")


@pytest.mark.parametrize(
    ("last", "old"),
    [
        (step(Next={"Fn::If": ["Retries", "First", "Last"]}), "First"),
        (read("$.order.${Field}"), "order"),
        (read({"Fn::Sub": "$.order.${Field}"}), "order"),
    ],
)
def test_a_name_that_a_computed_value_may_use_is_not_renamed(last, old):
    machine = chain(First=given({}, ResultPath="$.order"), Last=last)
    for text in (json.dumps(stack(Definition=machine), indent=1), in_json(json.dumps(machine))):
        with pytest.raises(EditRefusedError, match="rename it by hand"):
            renamed(text, old, "other")


@pytest.mark.parametrize("dialect", [None, "asl"])
@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"DefinitionUri": "order.asl.json"}, "run `wirelint check` on that file"),
        ({"DefinitionS3Location": {"Bucket": "b", "Key": "k"}}, "run `wirelint check` on that file"),
        ({"DefinitionString": {"Ref": "Text"}}, "check the JSON that is deployed"),
        ({"DefinitionString": "{{resolve:ssm:text}}"}, "check the JSON that is deployed"),
        ({"Definition": {"Fn::Transform": {}}}, "check the JSON that is deployed"),
    ],
)
def test_a_named_template_whose_definition_cannot_be_read_says_what_to_do(properties, words, dialect):
    assert marks(stack(**properties), dialect=dialect) == [f'unknown-dialect: "{next(iter(properties))}"']
    assert words in message(stack(**properties), dialect=dialect)


def test_a_definition_that_was_not_checked_is_named_beside_one_that_was(tmp_path):
    both = stack(Definition=chain(A=step()))
    both["Resources"]["Other"] = {"Type": KIND, "Properties": {"DefinitionUri": "other.asl.json"}}
    assert marks(both) == ['hint unknown-dialect: "DefinitionUri"']
    assert "`Other` was not checked" in message(both)
    # The editor's report has it too, or a rename would seem to bring it up.
    text = json.dumps(both)
    assert rename_at(lint(text, "stack.json", Options()), text.index('"A"') + 1, "B")
    write_files(tmp_path, {"stack.json": stack(DefinitionUri="other.asl.json")})
    assert "no workflow was found" in run("check", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("resource", "is_known"),
    [
        (f"!Sub {IN_ANY_PARTITION}", True),
        (f"!Sub ['{IN_ANY_PARTITION}', {{}}]", True),
        (f"{{'Fn::Sub': '{IN_ANY_PARTITION}'}}", True),
        ("!Join [':', [arn, !Ref 'AWS::Partition', 'states::', lambda, invoke]]", True),
        (f"!Sub {IN_ANY_PARTITION}${{Pattern}}", False),
        (f"!Sub {IN_ANY_PARTITION}.waitForTaskToken", False),
        ("!Sub arn:aws:states:::${Service}:invoke", False),
        ("!If [Fast, 'arn:aws:states:::lambda:invoke', !Ref Function]", False),
    ],
)
def test_a_computed_resource_has_a_known_result_where_its_integration_is_written_out(resource, is_known):
    definition = (
        f"\nStartAt: A\nStates:\n  A:\n    Type: Task\n    Resource: {resource}\n    OutputPath: $.body\n    End: true"
    )
    text = yaml_stack("# an object" + definition, "Definition")
    assert [each.rule for each in findings(text)] == ["unresolved-reference"] * is_known


@pytest.mark.parametrize(("kind", "expected"), [("STANDARD", 0), ("EXPRESS", 1)])
def test_a_definition_in_a_string_is_held_to_the_kind_of_its_machine(kind, expected):
    definition = json.dumps(chain(Run=task("arn:aws:states:::batch:submitJob.sync")))
    assert len(findings(stack(StateMachineType=kind, DefinitionString=definition))) == expected


def test_computed_keys_are_duplicates_only_if_they_are_computed_alike():
    def with_keys(first, second):
        end = '": 2}, "End": true}}}'
        return joined('{"StartAt": "A", "States": {"A": {"Type": "Pass", "Result": {"', first, '": 1, "', second, end)

    assert marks(with_keys({"Ref": "Name"}, {"Fn::ImportValue": "Name"})) == []
    assert [each.partition(":")[0] for each in marks(with_keys({"Ref": "Name"}, {"Ref": "Name"}))] == ["duplicate-key"]


@pytest.mark.parametrize(
    "wrapped", [lambda it: stack(DefinitionString={"Fn::ToJsonString": it}), lambda it: {"name": "m", "definition": it}]
)
def test_other_holders_of_an_object(wrapped):
    assert marks(wrapped(order("$.Paylod.a"))) == ["unresolved-reference: Paylod"]


@pytest.mark.parametrize(
    "macro", [{"Fn::Transform": {"Name": "AWS::Include"}}, {"Fn::ForEach::Each": ["N", ["a"], {"S${N}": step()}]}]
)
def test_a_macro_may_bring_in_any_state(macro):
    machine = chain(First=step(Next="Included"))
    assert marks(stack(Definition=machine | {"States": machine["States"] | macro})) == []


def test_a_catcher_that_a_deployment_may_drop_can_follow_the_last():
    catchers = [{"ErrorEquals": ["States.ALL"], "Next": "B"}, {"Fn::If": ["C", {}, {"Ref": "AWS::NoValue"}]}]
    assert marks(stack(Definition=chain(A=task(Catch=catchers), B=step()))) == []


def test_a_folder_is_searched_for_the_endings_of_aws(tmp_path):
    lost = chain(A=step(Next="Nope"))
    files = {"a.asl": lost, "b.template": stack(Definition=lost), "c.asl.tf.template": "%{ if x }"}
    write_files(tmp_path, files | {"acpi.asl": "Scope (_SB) { Name (A, 1) }", "motd.template": "Hello {{ name }}"})
    assert {each["path"] for each in json.loads(run("check", "--output-format=json", cwd=tmp_path).stdout)} == {
        "a.asl",
        "b.template",
    }
