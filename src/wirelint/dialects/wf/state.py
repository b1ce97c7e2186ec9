"""The state that a workflow declares: its fields, their reducers, and what it holds at the start."""

from collections.abc import Iterator
from typing import Any

from wirelint.catalog.wf import payload_shape
from wirelint.dialects.common.values import items_of, lower_value
from wirelint.dialects.wf.paths import STATE_PATH, parse_dotted, read_path, spell_dotted
from wirelint.dialects.wf.reducers import REPLACE, check_reducer, reducer_of
from wirelint.dialects.wf.schemas import sound_schema
from wirelint.model.expressions import Expect
from wirelint.model.findings import Fault
from wirelint.model.paths import Path, PathError
from wirelint.model.shapes import ANY, MAX_SHAPE_DEPTH, OBJECT, UNKNOWN_FIELD, Field, Kind, Shape, object_of
from wirelint.model.unions import union
from wirelint.syntax.document import At, Document, Object, member_of
from wirelint.validation.user_schemas import shape_of_schema
from wirelint.wording import quote


class State:
    """`declared` is None when the schema cannot be trusted. `checks` holds each default to its field's type."""

    def __init__(self, root: Object, document: Document, faults: list[Fault]) -> None:
        self._document = document
        self._faults = faults
        self._defaults: dict[int, Shape | None] = {}
        self.checks: list[Expect] = []
        written = sound_schema(root, "state_schema", document, faults)
        self._schema = None if written is None else self._with_old_fields(written)
        self.declared = None if self._schema is None else payload_shape(self._schema)
        # Every listed field counts as present here, for values of which nothing else is known.
        self._assumed = shape_of_schema(self._schema, obey_required=False)
        if written is not None:
            self._check_fields(written)

    def reducer(self, names: tuple[str, ...]) -> str | None:
        """That of exactly this path; None if it is unknown."""
        if self._schema is None:
            return None
        field = self._schema
        for name in names:
            field = self._resolved(_members(field, "properties").get(name))
        return reducer_of(field) or REPLACE

    def assumed(self, names: tuple[str, ...]) -> Shape:
        """What a field holds by its declaration alone."""
        shape = self._assumed
        for name in names:
            shape = (shape.field(name) or UNKNOWN_FIELD).shape
        return shape

    def initial(self, inputs: Shape | None) -> Shape:
        """The defaults, overlaid with the whole input of the run."""
        if self._schema is None or self.declared is None or inputs is None:
            return OBJECT
        fields = dict(inputs.fields.as_dict())
        properties = _members(self._schema, "properties")
        for name, declared in self.declared.fields.as_dict().items():
            assumed = self.assumed((name,))
            # An input that allows unlisted fields may bring any field of the state.
            given = inputs.fields.get(name) or (inputs.rest and Field(ANY, (), declared.gap))
            default = self._default(properties[name], assumed, MAX_SHAPE_DEPTH)
            if given:
                shape = stored(given.shape, assumed)
                fields[name] = Field(union([shape, default])) if default and given.gap else given.holding(shape)
            elif default:
                fields[name] = Field(default)
        return object_of(fields, is_open=inputs.rest is not None)

    def _default(self, written: Any, assumed: Shape, room: int) -> Shape | None:
        """The shape of a field's default. The defaults of its members make one too."""
        if id(written) in self._defaults or not room:
            return self._defaults.get(id(written))
        self._defaults[id(written)] = None  # What a recursive schema finds inside itself.
        field = self._resolved(written)
        default = field.get("default")
        members = {name: assumed.field(name) or UNKNOWN_FIELD for name in _members(field, "default")}
        for name, member in _members(field, "properties").items():
            inner = self._default(member, (assumed.field(name) or UNKNOWN_FIELD).shape, room - 1)
            members |= {name: Field(inner)} if inner and name not in members else {}
        if members or isinstance(default, dict):
            self._defaults[id(written)] = object_of(members)
        elif default is not None:
            self._defaults[id(written)] = assumed
        return self._defaults[id(written)]

    def _resolved(self, field: Any) -> Object:
        """A field's schema, over the definitions that it refers to."""
        resolved: Object = {}
        for _ in range(MAX_SHAPE_DEPTH):
            if not isinstance(field, dict):
                break
            resolved = field | resolved
            field = _members(self._schema, "$defs").get(str(field.get("$ref")).removeprefix("#/$defs/"))
        return resolved

    def _with_old_fields(self, written: Object) -> Object | None:
        """The schema, with what its old `fields` declare moved into `properties`."""
        schema = {**written, "properties": dict(_members(written, "properties"))}
        taken: set[tuple[str, ...]] = {(name,) for name in schema["properties"]}
        for at, field in _old_fields(written):
            if not (names := self._old_path(at)):
                return None
            if names in taken:
                summary = f"the state field {quote(spell_dotted(names))} is declared twice"
                self._faults.append(Fault("schema-violation", at, summary, "remove one of the declarations"))
                return None
            taken.add(names)
            _declare(schema, names, _flattened(field))
        return schema

    def _old_path(self, at: At) -> tuple[str, ...]:
        """Empty if it is faulty."""
        written = at.key if at.is_key else at.value
        if isinstance(written, dict):
            address = read_path(at, STATE_PATH, self._document, self._faults)
            return address.names if address else ()
        parsed = parse_dotted(written)
        if isinstance(parsed, PathError):
            self._faults.append(Fault("invalid-path", at.within(*parsed.span), parsed.summary, parsed.advice))
            return ()
        return parsed[0][_old_start(at, parsed[0]) :]

    def _check_fields(self, written: Object) -> None:
        pending = [written, *(field for _, field in _old_fields(written))]
        for field in pending:
            inner = (*_members(field, "properties").values(), *_members(field, "$defs").values(), field.get("schema"))
            pending += [each for each in inner if isinstance(each, dict)]
            reducer, has_default = reducer_of(field), field.get("default") is not None
            if not reducer and not has_default:
                continue
            shape = shape_of_schema(_flattened(field), obey_required=False, root=written)
            if reducer:
                self._faults += check_reducer(reducer, At(field, "reducer"), shape)
            if has_default and not isinstance(field["default"], dict):
                self.checks.append(Expect(lower_value(At(field, "default"), self._document), shape, "this state field"))


def stored(value: Shape, assumed: Shape) -> Shape:
    """What a field holds once the value is in it: the value's shape, or the declared one if that says more."""
    if not value.kinds & assumed.kinds:
        return ANY  # The mismatch is the finding.
    is_vague = value is ANY or (not value.depth and value.kinds & (Kind.OBJECT | Kind.ARRAY))
    return assumed if is_vague and assumed is not ANY else value


def _members(owner: Object | None, key: str) -> Object:
    members = owner.get(key) if owner else None
    return members if isinstance(members, dict) else {}


def _old_fields(schema: Object) -> Iterator[tuple[At, Object]]:
    """Each with the place of its path."""
    fields = schema.get("fields")
    if isinstance(fields, dict):
        return ((At(fields, path, True), field) for path, field in fields.items())
    return ((At(at.value, "path"), at.value) for at in items_of(schema, "fields"))


def old_mentions(schema: Object, names: Path) -> Iterator[At]:
    """The last of the names, in each of the old `fields` that declares that path or a part of it."""
    for at, _ in _old_fields(schema):
        written = at.key if at.is_key else member_of(at.parent, at.key)
        if isinstance(written, str) and not isinstance(parsed := parse_dotted(written), PathError):
            start = _old_start(at, parsed[0])
            if parsed[0][start:][: len(names)] == names:
                yield at.within(*parsed[1][start + len(names) - 1])


def _old_start(at: At, names: tuple[str, ...]) -> int:
    """In a list, a path may begin with the root `state`."""
    return int(not at.is_key and names[0] == "state" and len(names) > 1)


def _flattened(field: Object) -> Object:
    """An old field may keep its type under `schema`."""
    return _members(field, "schema") | {key: value for key, value in field.items() if value is not None}


def _declare(schema: Object, names: tuple[str, ...], field: Object) -> None:
    """Copies whatever it changes, since the members are the document's own."""
    for name in names[:-1]:
        parent = _members(schema["properties"], name)
        # Declaring one member says nothing of the others.
        parent = {"additionalProperties": True, **parent, "properties": dict(_members(parent, "properties"))}
        schema["properties"][name] = parent
        schema = parent
    schema["properties"][names[-1]] = _members(schema["properties"], names[-1]) | field
