"""A step that reshapes data. Its result follows from its input, whatever its `output_schema` says."""

import re
from collections.abc import Callable
from functools import partial

from wirelint.dialects.common.values import Entries, first_key, items_of
from wirelint.dialects.pilot import conditions, templates
from wirelint.dialects.pilot import transform_shapes as shapes
from wirelint.dialects.pilot.declared import declared_shape, merged, with_declared
from wirelint.dialects.pilot.paths import ExactKey
from wirelint.dialects.pilot.scope import DOUBTED, ITEM, Scope
from wirelint.model.expressions import EXPECTED, TOLERATED, Apply, Expect, Expression, Known, Need, Record, Ref, lookup
from wirelint.model.operations import Bind
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, ARRAY, INTEGER, NUMBER, OBJECT, Kind, Shape, array_of, record_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import OPAQUE, At, Object

_DATA = Space("input of a transform")
_REDUCED = {"sum": NUMBER, "count": INTEGER, "merge": OBJECT}
_COLUMN = re.compile(r"(?:column_)?(?:\d+|[A-Z])")
_PLAIN_KEY = re.compile(r"[^.\[\]{}]+")
_ITEM_WORD = re.compile(r"\bitem\b")
_TAKE_TEXT = ("set", "split", "select", "fetch_content")
# The engine resolves none of these: the first is a copy of the step's `input`, and the second is prose.
_INERT_KEYS = ("input", "custom_code", "output_schema")


def lower_transform(node: Node, raw: Object, scope: Scope) -> Expression:
    return _Transform(node, raw, scope).result()


class _Transform:
    def __init__(self, node: Node, raw: Object, scope: Scope) -> None:
        self._node = node
        self._raw = raw
        self._scope = scope
        self._config: Object = raw.get("config", {})
        self._operation: str = raw.get("operation", "")
        self._declared = declared_shape(raw, scope.document)
        self._data = lookup(_DATA, (), node.at)
        # The keys of `config` that an operation has read in its own way.
        self._taken = set(_INERT_KEYS)

    def result(self) -> Expression:
        node, raw, scope = self._node, self._raw, self._scope
        node.operations.append(Bind(_DATA, self._input()))
        describe = _OPERATIONS.get(self._operation)
        result = describe(self) if describe else Known(ANY, node.at)
        node.operations += [self._setting(At(self._config, key)) for key in self._config if key not in self._taken]
        if "expression" in raw:
            node.operations.append(self._setting(At(raw, "expression")))
        if "input" in self._config:
            node.operations.append(templates.braces_optional(At(self._config, "input"), scope, TOLERATED))
        if self._operation == "join":
            summary, advice = "the engine fails on every `join`", "use an `enrichment` step with `strategy: join`"
            scope.report("ineffective", At(raw, "operation"), summary, advice)
        if scope.document.doubts(raw):
            return Apply([result], ANY, node.at)
        return Apply([result], partial(with_declared, declared=self._declared), node.at)

    def _input(self) -> Expression:
        if "input" not in self._raw:
            return Known(ANY, self._node.at)
        data = templates.source(At(self._raw, "input"), self._scope, takes_text=self._operation in _TAKE_TEXT)
        if self._operation in ("filter", "sort"):
            return Expect(data, ARRAY, f"the {self._operation} {self._node.label}")
        return data

    def _setting(self, at: At) -> Expression:
        with self._scope.transforming():
            if at.key == "expression" and isinstance(at.value, str):  # A script, so its text is not checked.
                return Apply(templates.embedded(at.value, at, self._scope, EXPECTED), ANY, at)
            return templates.value(at, self._scope)

    def _bind_item(self, pick: Callable[[Shape], Shape]) -> Expression:
        at = self._node.at
        self._node.operations.append(Bind(ITEM, Apply([self._data], lambda data: record_of({"item": pick(data)}), at)))
        return lookup(ITEM, ("item",), at)

    def _from(self, shape: Callable[..., Shape], *arguments: Expression) -> Expression:
        return Apply(arguments, shape, self._node.at)

    def _key(self, *spellings: str, need: Need = DOUBTED) -> Ref | None:
        """The read of the item's field that `config`, or its `rules`, names."""
        for owner in (self._config, self._config.get("rules")):
            key = first_key(owner, *spellings) if isinstance(owner, dict) else None
            if owner and key and _is_plain_key(owner[key]):
                return conditions.item_field(At(owner, key), need)
        return None

    def _read_key(self, *spellings: str) -> None:
        if key := self._key(*spellings):
            self._node.operations.append(key)

    def filter(self) -> Expression:
        item = self._bind_item(shapes.item_of)
        self._taken.add("condition")
        if "condition" in self._config:
            with self._scope.transforming():
                self._node.operations += conditions.reads(At(self._config, "condition"), self._scope)
        return self._from(lambda each: shapes.filtered(array_of(each)), item)

    def sort(self) -> Expression:
        item = self._bind_item(shapes.item_of)
        self._read_key("field", "sort_by")
        return self._from(array_of, item)

    def deduplicate(self) -> Expression:
        item = self._bind_item(shapes.item_within)
        self._read_key("key_field", "field")
        return self._from(array_of, item)

    def set_difference(self) -> Expression:
        self._taken.add("reference")
        if "reference" in self._config:
            self._node.operations.append(templates.braces_optional(At(self._config, "reference"), self._scope))
        return self.deduplicate()

    def map(self) -> Expression:
        self._bind_item(shapes.item_or_whole)
        mapping = self._config.get("field_mapping")
        if not isinstance(mapping, dict) or not mapping:
            plucked = self._key("field", need=EXPECTED)
            return self._from(shapes.like, self._data, plucked or Known(ANY, self._node.at))
        self._taken.add("field_mapping")
        entries: Entries = {name: (At(mapping, name, True), self._mapped(At(mapping, name))) for name in mapping}
        item: Expression = Record(entries, At(self._config, "field_mapping"))
        if all(map(_COLUMN.fullmatch, mapping)):
            item = Apply([item], ARRAY, item.at)
        return self._from(shapes.like, self._data, item)

    def _mapped(self, at: At) -> Expression:
        if _is_plain_key(at.value):
            return conditions.item_field(at, EXPECTED, ExactKey(at.value))
        return Apply([self._setting(at)], ANY, at)

    def flatten(self) -> Expression:
        # In an object, `field` may name the array itself.
        parent = self._bind_item(shapes.item_of)
        children = self._key("field", need=EXPECTED)
        if children:
            return self._from(partial(shapes.flattened, key=str(children.path[1])), parent, children)
        return self._from(lambda item: array_of(shapes.item_of(item)), parent)

    def with_fields(self) -> Expression:
        item = self._bind_item(lambda data: data if data.kinds == Kind.OBJECT else shapes.item_of(data))
        fields = self._config.get("fields")
        if not isinstance(fields, list):
            return Known(ANY, self._node.at)
        self._taken.add("fields")
        entries: Entries = {}
        reads_item = False
        for place in items_of(self._config, "fields"):
            field = place.value
            if isinstance(field, dict) and isinstance(field.get("name"), str) and "expression" in field:
                with self._scope.transforming():
                    found = conditions.computed(At(field, "expression"), self._scope)
                reads_item = reads_item or bool(_ITEM_WORD.search(str(field["expression"])))
                reads_item = reads_item or any(isinstance(each, Ref) and each.space is ITEM for each in found)
                is_copy = isinstance(field["expression"], str) and isinstance(found[0], Ref)
                entries[field["name"]] = At(field, "name"), found[0] if is_copy else Apply(found, ANY, place)
        added = Record(entries, At(self._config, "fields"), len(entries) < len(fields))
        return self._from(partial(_with_fields, reads_item), self._data, item, added)

    def group(self) -> Expression:
        item, config = self._bind_item(shapes.item_within), self._config
        self._read_key("group_by", "groupBy", "field")
        if config.get("output_format") == "array":
            key_name, items_name = str(config.get("key_field", "key")), str(config.get("items_field", "items"))
            return self._from(lambda each: shapes.groups(each, key_name, items_name), item)
        if self._declared.kinds == Kind.ARRAY:
            return self._from(partial(shapes.groups, is_open=True), item)
        return self._from(shapes.grouping, item) if "output_format" not in config else Known(ANY, self._node.at)

    def reduce(self) -> Expression:
        self._bind_item(shapes.item_within)
        self._read_key("field")
        return Known(_REDUCED.get(str(self._config.get("reducer")), ANY), self._node.at)

    def rows_to_objects(self) -> Expression:
        return Known(array_of(OBJECT), self._node.at)

    def select(self) -> Expression:
        if not isinstance(self._config.get("fields"), dict):
            return Known(ANY, self._node.at)
        self._taken.add("fields")
        return templates.value(At(self._config, "fields"), self._scope)


def _with_fields(reads_item: bool, data: Shape, item: Shape, added: Shape) -> Shape:
    if data.kinds == Kind.OBJECT:
        return merged(item, added)
    if data.kinds != Kind.ARRAY:
        return ANY
    return array_of(merged(item, added)) if reads_item else added


def _is_plain_key(name: object) -> bool:
    """A number picks a column by its position instead."""
    return isinstance(name, str) and name != OPAQUE and not name.isdecimal() and bool(_PLAIN_KEY.fullmatch(name))


_OPERATIONS: dict[str, Callable[[_Transform], Expression]] = {
    "filter": _Transform.filter,
    "sort": _Transform.sort,
    "deduplicate": _Transform.deduplicate,
    "dedupe": _Transform.deduplicate,
    "set_difference": _Transform.set_difference,
    "map": _Transform.map,
    "flatten": _Transform.flatten,
    "with_fields": _Transform.with_fields,
    "group": _Transform.group,
    "group_by": _Transform.group,
    "reduce": _Transform.reduce,
    "rows_to_objects": _Transform.rows_to_objects,
    "select": _Transform.select,
}
