"""An error in a state machine is a proof, by our own interpreter and by moto's."""

import json
import os
import threading
import time
from collections import Counter
from random import Random

import pytest

from dialects.asl_machines import INPUT, Generator, Interpreter, places
from support import findings

DATA_RULES = ["unresolved-reference", "maybe-missing", "type-mismatch"]


def reported(text):
    """The severity of the finding on each line. A generated machine has no faults but those of its data."""
    found = findings(text, ignore=["output-collision", "unused-value"])
    assert {finding.rule for finding in found} <= set(DATA_RULES), found
    return {finding.start.line: finding.severity for finding in found}


def test_an_error_never_works_and_most_failures_are_reported():
    seen = Counter()
    for seed in range(600):
        machine = Generator(Random(seed)).machine()
        interpreter = Interpreter()
        interpreter.run(machine, (INPUT, {}))
        text, paths = places(machine)
        severities = reported(text)
        for line, (path, _) in paths.items():
            outcomes, severity = interpreter.outcomes.get(id(path), set()), severities.get(line)
            assert not (severity == "error" and True in outcomes), f"seed {seed}, line {line}"
            if outcomes and machine["StartAt"] == "Seed":
                seen["sound" if outcomes == {True} else "failing", severity] += 1
    assert min(seen["failing", "error"], seen["failing", "warning"]) > 40, seen
    # What is missed lies in a function's payload, or behind an earlier fault.
    assert seen["failing", "error"] + seen["failing", "warning"] > 3 * seen["failing", None], seen
    # A warning may name a route that no run takes.
    assert seen["sound", "warning"] < seen["sound", None] / 20, seen


@pytest.fixture
def run_in_moto(monkeypatch):
    """Runs a machine in moto's in-process mock, and gives its status and the states that it completed."""
    moto, boto3 = pytest.importorskip("moto"), pytest.importorskip("boto3")
    settings = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}
    settings |= {"DEFAULT_REGION": "us-east-1", "CONFIG_FILE": os.devnull, "SHARED_CREDENTIALS_FILE": os.devnull}
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)

    def run(text, data):
        earlier = set(threading.enumerate())
        # One mock cannot start a second execution.
        with moto.mock_aws(config={"stepfunctions": {"execute_state_machine": True}, "lambda": {"use_docker": False}}):
            client = boto3.client("stepfunctions")
            made = client.create_state_machine(name="m", definition=text, roleArn="arn:aws:iam::123456789012:role/r")
            arn = client.start_execution(stateMachineArn=made["stateMachineArn"], input=json.dumps(data))[
                "executionArn"
            ]
            deadline = time.monotonic() + 30
            while (status := client.describe_execution(executionArn=arn)["status"]) == "RUNNING":
                assert time.monotonic() < deadline
                time.sleep(0.01)
            # No worker may outlive the mock.
            while started := [each for each in set(threading.enumerate()) - earlier if each.is_alive()]:
                assert time.monotonic() < deadline
                started[0].join(0.1)
            events = client.get_execution_history(executionArn=arn)["events"]
        return status, {each["stateExitedEventDetails"]["name"] for each in events if "stateExitedEventDetails" in each}

    return run


def test_no_state_with_an_error_completes_in_moto(run_in_moto):
    seen = Counter()
    for seed in range(16):
        text, paths = places(Generator(Random(seed), plain=True).machine())
        doomed = {paths[line][1] for line, severity in reported(text).items() if severity == "error"} - {None}
        status, completed = run_in_moto(text, INPUT | {"flip": seed % 2 == 0})
        assert not doomed & completed, f"seed {seed}"
        seen[status, bool(doomed)] += 1
    assert min(seen["SUCCEEDED", False], seen["FAILED", True]) >= 3, seen
