"""The structure of state machines, the files that hold them, and their settings."""

import json

import pytest

import wirelint
from dialects.asl_support import (
    FUNCTION,
    catch,
    chain,
    choice,
    distributed,
    each,
    flip,
    given,
    parallel,
    read,
    step,
    task,
)
from fixing import fixes
from support import EXAMPLES, findings, half_typed, marks, message, write_files
from wirelint.engine import Options, lint
from wirelint.model.shapes import MAX_SHAPE_DEPTH
from wirelint.project.disk import SetupError

ONLY = chain(Inner=step())


def retry(*lists, **fields):
    return task(Retry=[{"ErrorEquals": names, **fields} for names in lists])


def ruled(**rule):
    return choice(rule | {"Next": "Last"}, default="Last")


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"Type": "Tsak"}, 'schema-violation: "Tsak"'),
        ({"Type": "Task"}, 'schema-violation: "State"'),
        (step(ResultSelector={}), 'schema-violation: "ResultSelector"'),
        (step(Catch=5), 'schema-violation: "Catch"'),
        (step(Next="Last", End=True), "schema-violation: true"),
        (step(End=False), 'dead-end: "State"'),
        (step(Next="Lsat"), 'unknown-node: "Lsat"'),
        (step(End=True), 'orphaned-node: "Last"'),
        (step(Parameters="text"), 'schema-violation: "text"'),
        (step(Parameters={"a": 1, "a.$": "$"}), 'duplicate-key: "a.$"'),
        (step(Parameters={"a.$": 1}), "invalid-path: 1"),
        (step(Parameters={"a": "$.a"}), 'warning ineffective: "$.a"'),
        (step(Parameters={"a": "https://example.org/$.id"}), "warning ineffective: $.id"),
        (given({"a.$": "$.a"}), 'warning ineffective: "$.a"'),
        (step(ResultPath="$.a[*]"), "invalid-path: [*]"),
        (step(ResultPath="$$.a"), 'invalid-path: "$$.a"'),
        (task(Assign={"states": 1}), 'schema-violation: "states"'),
        (task(Assign={"a.b": 1}), 'schema-violation: "a.b"'),
        (task("${Worker"), 'warning schema-violation: "${Worker"'),
        (task(FUNCTION + ":"), f'warning schema-violation: "{FUNCTION}:"'),
        (task(TimeoutSeconds=0), "schema-violation: 0"),
        (task(TimeoutSeconds=5, TimeoutSecondsPath="$.t"), 'schema-violation: "$.t"'),
        (task(TimeoutSeconds=5, HeartbeatSeconds=6), "warning ineffective: 6"),
        (retry([]), "schema-violation: []"),
        (retry(["A"], BackoffRate=0.5), "schema-violation: 0.5"),
        (retry(["States.ALL", "A"]), 'schema-violation: "States.ALL"'),
        (retry(["States.ALL"], ["A"]), 'schema-violation: "States.ALL"'),
        (retry(["States.Timeuot"]), 'warning schema-violation: "States.Timeuot"'),
        (retry(["States.Runtime"]), 'warning ineffective: "States.Runtime"'),
        ({"Type": "Wait"}, 'schema-violation: "State"'),
        ({"Type": "Wait", "Seconds": 1, "TimestampPath": "$.t"}, 'schema-violation: "$.t"'),
        ({"Type": "Wait", "Timestamp": "2030-01-31"}, 'schema-violation: "2030-01-31"'),
        (ruled(Variable="$.a"), "schema-violation: {"),
        (ruled(Variable="$.a", Resembles="x"), 'schema-violation: "Resembles"'),
        (ruled(Variable="$.a", StringContains="x"), 'schema-violation: "x"'),
        (read("$states.input.id"), "invalid-path: states"),
        (ruled(IsNull=True), 'schema-violation: "IsNull"'),
        (ruled(Variable="$.a", IsNull=True, IsString=True), 'schema-violation: "IsString"'),
        (ruled(Variable="$.a", NumericEquals="1"), 'schema-violation: "1"'),
        (ruled(Variable="$.a", StringEquals="$.b"), 'warning ineffective: "$.b"'),
        (ruled(Not=flip("Last")), 'schema-violation: "Last"'),
        (parallel(), "schema-violation: []"),
        (parallel(chain(Inner=step(Next="Last"))), 'unknown-node: "Last"'),
        (parallel(chain(Last=step())), 'duplicate-node: "Last"'),
        ({"Type": "Map"}, 'schema-violation: "State"'),
        (each(ONLY, Label="a b"), 'schema-violation: "a b"'),
        (each(ONLY, ItemBatcher={}), "schema-violation: {}"),
        (each(ONLY, ToleratedFailurePercentage=101), "schema-violation: 101"),
        (
            each(distributed(chain(Inner=task("arn:aws:states:::a:b.sync")), "EXPRESS")),
            'schema-violation: "arn:aws:states:::a:b.sync"',
        ),
    ],
)
def test_one_structural_fault_gives_one_finding(state, expected):
    assert marks(chain(State=state, Last=step())) == [expected]


def test_ends_and_names():
    assert marks(chain(A=step(), B=step(Next="A"))) == ['dead-end: "A"']
    assert marks(chain(A=task(Catch=catch("Stop"), Next="A"), Stop={"Type": "Fail"})) == []
    assert marks(chain(**{"x" * 80: step(), "Iterator": step(), "END": step()})) == []
    assert marks(chain(**{"x" * 81: step()})) == [f'schema-violation: "{"x" * 81}"']


def test_placeholders_are_unknown_values_quoted_or_not():
    text = """
    {"StartAt": "Wait", "States": {
      "Wait": {"Type": "Wait", "Seconds": ${Delay}, "Next": "Make"},
      "Make": {"Type": "Pass", "Result": {"limits": "${Limits}", "keys": {"${Key}": 1}}, "Next": "Work"},
      "Work": {
        "Type": "Task", "Resource": {"Fn::GetAtt": ["Work", "Arn"]}, "TimeoutSeconds": "${Timeout}",
        "Parameters": {"a.$": "$.limits.top", "b.$": "$.keys.any", "c.$": "$.absent"}, "End": true
      }
    }}
    """
    assert marks(text) == ["unresolved-reference: absent"]


def test_each_definition_in_a_template_is_checked():
    text = """
    Resources:
      Queue: {Type: AWS::SQS::Queue}
      Fast:
        Type: AWS::Serverless::StateMachine
        Properties:
          Type: EXPRESS
          Definition:
            StartAt: Yes
            States:
              Yes: {Type: Task, Resource: "arn:aws:states:::glue:startJobRun.sync", Retry: !Ref Retries, Next: No}
              No: {Type: Wait, Seconds: !Ref Delay, End: true}
      Slow:
        Type: AWS::StepFunctions::StateMachine
        Properties:
          Definition: {StartAt: Yes, States: {Yes: {Type: Pass, Result: {}, OutputPath: $.one, End: true}}}
      Old:
        Type: AWS::StepFunctions::StateMachine
        Properties:
          DefinitionString: !Sub
            - |
              {"StartAt": "A", "States": {
                "A": {"Type": "Wait", "Seconds": ${Delay}, "Next": "B"},

                "B": {"Type": "Pass", "Result": {}, "OutputPath": "$.two", "End": true}
              }}
            - Delay: 5
    """
    expected = ['schema-violation: "arn:aws:states:::glue:startJobRun.sync"', "unresolved-reference: one"]
    expected.append("unresolved-reference: two")
    assert (
        marks(text)
        == marks(text, dialect="asl")
        == marks(text.replace("\n", "\r\n").replace("\r\n    ", "\r\n"))
        == expected
    )


def test_the_serverless_framework():
    text = """
    service: shop
    stepFunctions:
      stateMachines:
        elsewhere:
          definition: ${file(./other.yml)}
        order:
          definition:
            StartAt: Work
            States:
              Work:
                Type: Task
                Resource: arn:aws:states:::lambda:invoke
                MaxAttempts: 1
                TimeoutSeconds: ${self:custom.timeout}
                End: true
    """
    assert marks(text) == ["hint unknown-dialect: definition", "schema-violation: MaxAttempts"]


SETTINGS = """
[[schemas]]
files = "order.*"
input = "input.json"
results.Price = { properties = { total = { type = "number" } } }
"""
INPUT_SCHEMA = {"properties": {"id": {"type": "string"}, "note": {"type": "string"}}, "required": ["id"]}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("States.Array($.id, $.price.Payload.total, $.price.StatusCode)", []),
        ("$.idd", ["unresolved-reference: idd"]),
        ("$$.Execution.Input.idd", ["unresolved-reference: idd"]),
        ("$.note", ["warning maybe-missing: note"]),
        ("$.price.Payload.totl", ["unresolved-reference: totl"]),
    ],
)
def test_schemas_in_the_settings_turn_unknown_data_into_checked_data(tmp_path, path, expected):
    write_files(tmp_path, {"wirelint.toml": SETTINGS, "input.json": INPUT_SCHEMA})
    machine = chain(Price=task(ResultPath="$.price"), Read=read(path))
    assert marks(machine, path=tmp_path / "order.asl.json") == expected
    assert marks(machine, path=tmp_path / "other.asl.json") == []


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"wirelint.toml": SETTINGS}, "cannot read"),
        ({"wirelint.toml": SETTINGS, "input.json": {"type": "objcet"}}, "`objcet` is not a type"),
        ({"wirelint.toml": SETTINGS.replace("number", "numbr"), "input.json": {}}, "`numbr` is not a type"),
    ],
)
def test_a_broken_schema_is_refused(tmp_path, files, complaint):
    write_files(tmp_path, files)
    with pytest.raises(SetupError, match=complaint):
        wirelint.check(json.dumps(ONLY), path=tmp_path / "order.asl.json")


def test_half_typed_text_gives_only_its_syntax_error():
    for text in list(half_typed((EXAMPLES / "clean/order.asl.json").read_text()))[::3]:
        assert [finding.rule for finding in findings(text, dialect="asl")] == ["syntax-error"], text


def size_of(shape):
    pending, seen = [shape], {id(shape)}
    for each_shape in pending:
        parts = [field.shape for field in each_shape.fields.as_dict().values()] + list(each_shape.elements or ())
        pending += {id(part): part for part in parts if id(part) not in seen}.values()
        seen.update(map(id, parts))
    return len(seen)


@pytest.mark.parametrize("is_loop", [False, True])
@pytest.mark.parametrize(
    "nest",
    [
        lambda number: step(ResultPath=f"$.copy{number}"),
        lambda number: step(ResultPath=f"$.copy{number % 7}"),
        lambda _: step(Parameters={"a.$": "$", "b.$": "States.Array($, $)", "kept.$": "$.kept"}),
    ],
)
def test_shapes_stay_small_when_a_machine_nests_its_input(nest, is_loop):
    states = {f"S{number}": nest(number) for number in range(20 if is_loop else 120)}
    again = choice(flip("S0" if is_loop else "Read"), default="Read")
    machine = chain(Start=given({"kept": 1}), **states, Again=again, Read=read("States.Array($.kept, $.absent)"))
    report = lint(json.dumps(machine), "a.asl.json", Options())
    assert [finding.summary.split("`")[1] for finding in report.findings] == ["absent"]
    shapes = [writing.field.shape for writing in report.facts[0].writings.values()]
    assert max(shape.depth for shape in shapes) <= MAX_SHAPE_DEPTH
    assert max(map(size_of, shapes)) < 3000


def test_a_long_chain_of_states_is_followed_to_its_end():
    work = {f"S{n}": task(ResultPath=f"$.r{n}", Catch=catch("Stop", ResultPath="$.error")) for n in range(2000)}
    assert wirelint.check(json.dumps(chain(**work, Stop={"Type": "Fail"}))) == []


def test_a_negated_comparison_is_not_mended_into_its_opposite():
    machine = chain(State=ruled(Variable="$.a", StringNotEquals="x"), Last=step())
    assert message(machine).endswith("put the opposite test under `Not`")
    assert fixes(machine) == {}


def test_a_path_that_the_service_evaluates_is_plain_text_by_design():
    target = {"Arn": "a", "InputPath": "$.detail", "InputTransformer": {"InputPathsMap": {"id": "$.detail.id"}}}
    parameters = {"DataProcessing": {"InputFilter": "$[1:]", "OutputFilter": "$[0,-1]"}, "Targets": [target]}
    assert marks(chain(Call=task(Parameters=parameters))) == []
    assert marks(chain(Call=task(Parameters={"InputPath": "$.a"}))) == ['warning ineffective: "$.a"']


@pytest.mark.parametrize("placeholder", ["${limit}", '${jsonencode({a = "b"})}', "${ max(a, b) }"])
def test_any_unquoted_placeholder_is_a_value(placeholder):
    assert marks(json.dumps(chain(Give=given({"a": 0}))).replace("0", placeholder)) == []
