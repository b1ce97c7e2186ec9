"""Settings and catalog formats as pydantic models, from which their files in `schema/` are generated.

wirelint validates against the generated schemas, so that a lint run never pays for importing pydantic
and every violation has its line.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, RootModel

from wirelint.dialects import DIALECTS
from wirelint.planner.history import History
from wirelint.planner.plan import Plan
from wirelint.report import ALWAYS_ON
from wirelint.rules import RULES

_LEVELS: Any = {"enum": ["error", "warning", "hint", "off"]}


class DataSchemas(BaseModel):
    """JSON Schemas for data that a workflow cannot declare itself. Each is a table, or the path of a file."""

    model_config = ConfigDict(extra="forbid")

    files: str = Field(description="The workflows that these apply to, as a .gitignore pattern.")
    input: str | dict[str, Any] = Field({}, description="The input of a run.")
    results: dict[str, str | dict[str, Any]] = Field({}, description="What each task returns, by its name.")


class Ignore(BaseModel):
    """Findings to leave out."""

    model_config = ConfigDict(extra="forbid")

    files: str = Field(description="The files that this applies to, as a .gitignore pattern.")
    nodes: list[str] = Field([], min_length=1, description="Only in these nodes, by id or title.")
    rules: list[Any] = Field(
        [],
        min_length=1,
        description="Only these rules.",
        json_schema_extra={"items": {"enum": [name for name in RULES if name not in ALWAYS_ON]}},
    )
    reason: str = Field("", description="For whoever reads the settings.")


class Settings(BaseModel):
    """wirelint.toml, or [tool.wirelint] in pyproject.toml. Paths and patterns count from its folder."""

    model_config = ConfigDict(extra="forbid")

    catalogs: list[str] = Field([], description="Catalog files and folders.")
    exclude: list[str] = Field([], description="Files to pass over, as .gitignore patterns.")
    dialects: dict[str, Any] = Field(
        {},
        description="The dialect of the files that match each pattern.",
        json_schema_extra={"additionalProperties": {"enum": [*sorted(DIALECTS)]}},
    )
    rules: dict[str, Any] = Field(
        {},
        description="A severity for each rule, or off.",
        json_schema_extra={"properties": dict.fromkeys(RULES, _LEVELS), "additionalProperties": False},
    )
    schemas: list[DataSchemas] = Field([], description="The shapes of inputs and task results.")
    ignore: list[Ignore] = Field([], description="Findings to leave out, by file and by node.")


class BaselineEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rule: str
    node: str = Field(description="The id of the innermost node that holds the finding, or nothing.")
    summary: str
    count: int = Field(ge=1)


class Baseline(BaseModel):
    """What `wirelint check --write-baseline` writes. Paths count from its folder."""

    model_config = ConfigDict(extra="forbid")

    wirelint_baseline: int = Field(description="The version of this format.")
    files: dict[str, list[BaselineEntry]]


class AkdField(BaseModel):
    name: str
    type: str
    description: str | None = None
    required: bool = True
    default: Any = None
    allowed_values: list[Any] | None = None


class AkdFields(BaseModel):
    fields: list[AkdField] = []


class AkdAgent(BaseModel):
    description: str | None = None
    input_schema: AkdFields
    output_schema: AkdFields


class AkdRegistry(BaseModel):
    """What wirelint reads of AKD's agent_registry.json."""

    agents: dict[str, AkdAgent]


class PflowMember(BaseModel):
    key: str
    type: str = "any"
    required: bool = False
    enum: list[Any] | None = None
    structure: dict[str, Any] | None = None


class PflowInterface(BaseModel):
    description: str | None = None
    inputs: list[str | PflowMember] = []
    params: list[str | PflowMember] = []
    outputs: list[str | PflowMember] = []
    actions: list[str] = []


class PflowNode(BaseModel):
    interface: PflowInterface | None = None


class PflowRegistry(BaseModel):
    """What wirelint reads of pflow's registry.json: its map of node types."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, PflowNode]


class McpTool(BaseModel):
    name: str
    description: str | None = None
    inputSchema: dict[str, Any]
    outputSchema: dict[str, Any] | None = None


class McpTools(BaseModel):
    """What wirelint reads of the result of MCP's tools/list."""

    tools: list[McpTool]


class WfInterface(BaseModel):
    name: str
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]


class WfDefinition(WfInterface):
    outcomes: list[str] = Field(min_length=1)


class WfDefinitions(RootModel[list[WfDefinition]]):
    """What wirelint reads of a list of wf node definitions."""


class WfWorkflow(WfInterface):
    model_config = ConfigDict(json_schema_extra={"not": {"required": ["plan"]}})

    outcomes: list[str] | None = None


class WfArtifact(BaseModel):
    plan: WfWorkflow


class WfChild(RootModel[WfWorkflow | WfArtifact]):
    """What wirelint reads of a wf workflow, or a stored artifact, that `subgraph` steps call."""


class PilotPluginHeader(BaseModel):
    name: str


class PilotAction(BaseModel):
    description: str | None = None
    parameters: dict[str, Any] | None = None
    output_schema: dict[str, Any] | None = None


class PilotPlugin(BaseModel):
    """What wirelint reads of a PILOT plugin definition."""

    plugin: PilotPluginHeader
    actions: dict[str, PilotAction]


_PAIR = r"^.+->.+$"


def _by_pair(schema: dict[str, Any]) -> None:
    """Without its wrapper, the file may still say what it is."""
    schema["properties"] = {key: {"type": "string"} for key in ("$schema", "version", "description")}
    schema["propertyNames"] = {
        "pattern": rf"{_PAIR}|^(\$schema|version|description)$",
        "x-error": ["a key here is no pair of node types", "write `source_type->target_type`"],
    }


class FieldMappings(RootModel[dict[str, dict[str, str]]]):
    """field_mappings.json, or its `mappings`: for each `source_type->target_type`, the output for each input."""

    model_config = ConfigDict(json_schema_extra=_by_pair)


class AkdMapping(BaseModel):
    mapping: dict[str, str]
    confidence: float = Field(ge=0, le=1)
    user_approved: bool


class AkdMappings(RootModel[dict[str, AkdMapping]]):
    """What wirelint reads of the `mappings` in AKD's llm_generated_mappings.json."""

    model_config = ConfigDict(json_schema_extra=_by_pair)


class StoredMapping(BaseModel):
    source_type: str
    target_type: str
    input: str
    output: str
    confidence: float = Field(ge=0, le=1)
    reason: str
    model: str
    approved_at: str = Field(description="In UTC, as ISO 8601.")


class StoredMappings(BaseModel):
    """.wirelint/mappings.json: the suggestions of a model that someone approved."""

    format_version: Literal[1] = Field(
        json_schema_extra={"x-error": ["this wirelint does not know the format version {value}", "upgrade wirelint"]}
    )
    mappings: list[StoredMapping]


MODELS: dict[str, type[BaseModel]] = {
    "settings": Settings,
    "baseline": Baseline,
    "akd-registry": AkdRegistry,
    "pflow-registry": PflowRegistry,
    "mcp-tools": McpTools,
    "field-mappings": FieldMappings,
    "akd-mappings": AkdMappings,
    "stored-mappings": StoredMappings,
    "wf-definitions": WfDefinitions,
    "wf-child": WfChild,
    "pilot-plugin": PilotPlugin,
    "plan": Plan,
    "history": History,
}
