import json

from dialects.asl_support import chain, given
from support import run, write_files

COLLIDING = """
    nodes:
      - {id: prices, outputs: {response: object}}
      - {id: stock, outputs: {response: object, count: integer}, output_mappings: {count: in_stock}}
      - {id: report, type: mystery}
    """


def test_it_lists_effective_outputs_collisions_and_names(tmp_path):
    write_files(tmp_path, {"a.yaml": COLLIDING})
    (workflow,) = json.loads(run("inspect", "a.yaml", "--json", cwd=tmp_path).stdout)["workflows"]
    assert workflow["counts"] == {"nodes": 3, "edges": 0, "references": 0, "unchecked_nodes": 1, "collisions": 1}
    assert workflow["nodes"][1]["outputs"][1] == {"name": "count", "key": "in_stock", "type": "an integer"}
    assert workflow["nodes"][2]["outputs"] is None
    assert workflow["suggested_names"] == [{"node": "prices", "output": "response", "key": "prices_response"}]
    text = run("inspect", "a.yaml", cwd=tmp_path).stdout
    assert "count -> in_stock: an integer" in text
    assert "prices: response -> prices_response" in text


def test_it_refuses_a_file_that_is_no_workflow(tmp_path):
    write_files(tmp_path, {"a.yaml": "services: {}"})
    done = run("inspect", "a.yaml", cwd=tmp_path)
    assert done.returncode == 2
    assert "no kind of workflow" in done.stderr


def test_a_collision_names_its_key_unless_the_outputs_are_unknown(tmp_path):
    twice = chain(A=given(1, ResultPath="$.total"), B=given(2, ResultPath="$.total"))
    write_files(tmp_path, {"a.json": json.dumps(twice), "b.yaml": "nodes: [{id: a, type: t}, {id: b, type: t}]"})
    assert "  total: A, B (lost)" in run("inspect", "a.json", cwd=tmp_path).stdout
    assert "  all outputs: a, b" in run("inspect", "b.yaml", cwd=tmp_path).stdout
