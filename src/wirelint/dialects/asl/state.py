"""The pipeline that every state shares: from its input, through its result, to its output and its variables."""

import re
from functools import partial

from wirelint.dialects.asl.data import DOCUMENT, ERROR, ERROR_OUTPUT, PICKED, RESULT, VARIABLES, Site
from wirelint.dialects.asl.error_names import error_name_faults
from wirelint.dialects.asl.jsonpath_mode import JsonPathMode
from wirelint.dialects.asl.language import Language, unknown
from wirelint.dialects.asl.scopes import Scope
from wirelint.dialects.common.values import items_of
from wirelint.model.expressions import Apply, Expression, Known, Record, Ref, lookup
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Bind, Claim, Operation, Touch, Write
from wirelint.model.paths import Space, spell
from wirelint.model.shapes import ANY, EMPTY_OBJECT, UNKNOWN_FIELD, Field, Gap, Shape
from wirelint.model.workflow import DEFAULT, Node
from wirelint.syntax.changes import Put
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

# Holds new values aside, since every read in a state sees the variables as they were on entry.
_ASSIGNED = Space("variable")
_FROM_THE_START = "or read it from `$$.Execution.Input`"


class State:
    """One state being lowered. Its methods give operations, which the caller puts on the node or on an edge."""

    def __init__(self, node: Node, raw: Object, scope: Scope, language: Language) -> None:
        self.node = node
        self.raw = raw
        self.scope = scope
        self.language = language
        # The language again, if it is the one with `InputPath`, `ResultPath` and `OutputPath`.
        self.paths = language if isinstance(language, JsonPathMode) else None
        # Whether some field could not be read or is misplaced, so that what the state does is unknown.
        self.is_vague = self.doubts(raw)
        self.site = Site(DOCUMENT, scope.context, None, self.is_vague)

    def doubts(self, owner: Object) -> bool:
        is_torn = self.language.document.is_torn(owner)
        return self.language.rejects(owner) or is_torn

    def pick_input(self) -> None:
        """Applies `InputPath`."""
        if self.paths and self.raw.get("InputPath", "" if self.is_vague else "$") != "$":
            self.node.operations.append(Bind(PICKED, self._picked("InputPath", self.site)))
            self.site = self.site._replace(data=PICKED)

    def _picked(self, key: str, site: Site) -> Expression:
        assert self.paths
        if key not in self.raw:
            return unknown(self.node.at, site)
        at, text = At(self.raw, key), self.raw[key]
        return Known(EMPTY_OBJECT, at) if text is None else self.paths.path(text, at, site)

    def input(self) -> Expression:
        return lookup(self.site.data, (), self.node.at)

    def template(self, owner: Object, key: str) -> Expression | None:
        return self.language.template(At(owner, key), self.site) if key in owner else None

    def read_settings(self, owner: Object, shapes: dict[str, Shape]) -> None:
        for key, shape in shapes.items():
            if value := self.language.setting(owner, key, shape, self.site):
                self.node.operations.append(value)

    def pass_on(self, owner: Object) -> list[Operation]:
        """For a state without a result. `owner` holds `Assign` and `Output`: the state, or one of its rules."""
        if not self.paths:
            return self._leaving(owner, self.site, self._jsonata_output(owner, self.site, None))
        output: list[Operation] = []
        if self.site.data is PICKED and "InputPath" in self.raw:
            note = "passes on only what its `InputPath` picks"
            remedy = f"remove the `InputPath` of {self.node.label}, {_FROM_THE_START}"
            output.append(replacement(self.input(), At(self.raw, "InputPath"), note, remedy))
        return self._leaving(owner, self.site, output + self._output_path())

    def deliver(self, result: Expression, contents_key: str | None = None) -> None:
        """For a state with a result. `contents_key` is where the result wraps what the work returned."""
        raw, operations = self.raw, self.node.operations
        has_selector = self.paths and "ResultSelector" in raw and self.node.type != "Pass"
        site, value = self.site, result
        if has_selector or "Assign" in raw or "Output" in raw:
            operations.append(Bind(RESULT, result))
            site = site._replace(data=RESULT) if self.paths else site._replace(outcome=RESULT)
            value = lookup(RESULT, (), result.at)
        if not self.paths:
            operations += self._leaving(raw, site, self._jsonata_output(raw, site, value))
            return
        if has_selector:
            value = result = self.paths.template(At(raw, "ResultSelector"), site)
            contents_key = None
        placing = self._result_path(raw, value, contents_key)
        operations += self._leaving(raw, site, [placing, *self._output_path(placing, result)])

    def _result_path(self, owner: Object, value: Expression, contents_key: str | None = None) -> Operation:
        assert self.paths
        text, is_own = owner.get("ResultPath", "$"), owner is self.raw
        if text is None:
            return value
        if text == "$":
            return self._replacing_result(owner, value, contents_key)
        at = At(owner, "ResultPath")
        path = self.paths.reference(at)
        if path and path.root != "$":
            summary = "`ResultPath` writes into the state's input, not into a variable or the context"
            self.paths.report("invalid-path", at, summary, "start it with `$.`, or use `Assign`")
            path = None
        names = path.names if path else ()
        if not path or len(names) < len(path.parsed.steps):
            # One item of an array changes, or nobody knows what does.
            value = Apply([value, lookup(DOCUMENT, names, at)], ANY, at)
            return Write(DOCUMENT, names, value, at, claim=Claim.NONE)
        if not is_own:
            return Write(DOCUMENT, names, value, at, claim=Claim.NONE)
        remedy = "give each its own `ResultPath`, or set that of an unwanted result to `null`"
        return Write(DOCUMENT, names, value, at, remedy=remedy, unread="result" if self.node.type == "Pass" else "")

    def _replacing_result(self, owner: Object, value: Expression, contents_key: str | None) -> Write:
        node, is_written = self.node, "ResultPath" in owner
        cause = "has `$` as its ResultPath" if is_written else "has no ResultPath"
        if owner is self.raw:
            note = f"{cause}, so its result replaces the whole input"
            name = re.sub(r"\W+", "_", node.id[:1].lower() + node.id[1:]).strip("_") or "result"
            remedy = f'set "ResultPath": "$.{name}" on {node.label}'
        else:
            note = f"this catcher {cause}, so the error replaces the whole input"
            remedy = f'set "ResultPath": "$.error" on the catcher of {node.label}'
        remedy += f", or read what it returned under `$.{contents_key}`" if contents_key else f", {_FROM_THE_START}"
        at = At(owner, "ResultPath") if is_written else node.at if owner is self.raw else value.at
        return replacement(value, at, note, remedy)

    def _output_path(self, placing: Operation | None = None, result: Expression | None = None) -> list[Operation]:
        if self.raw.get("OutputPath", "$") == "$":
            return []
        at, value = At(self.raw, "OutputPath"), self._picked("OutputPath", self.site._replace(data=DOCUMENT))
        before = forgetting(at) if self.is_vague else []
        misplaced = _misplaced(placing, result)
        if misplaced and isinstance(value, Ref) and value.space is DOCUMENT and value.path:
            target, names = misplaced
            if value.path[0] in names and value.path[0] != target[0]:
                doubting = partial(_doubting, str(value.path[0]), target)
                before.append(Bind(RESULT, Apply([lookup(DOCUMENT, (), at)], doubting, at)))
                value.space = RESULT
        remedy = f"widen or remove the `OutputPath` of {self.node.label}, {_FROM_THE_START}"
        return [*before, replacement(value, at, "passes on only what its `OutputPath` picks", remedy)]

    def _jsonata_output(self, owner: Object, site: Site, default: Expression | None) -> list[Operation]:
        label = self.node.label
        if "Output" in owner:
            at = At(owner, "Output")
            remedy = f"add it to the `Output` of {label}, or keep it in a variable with `Assign`"
            return [replacement(self.language.template(at, site), at.on_key(), "this replaces the whole input", remedy)]
        if default is None:
            return []
        is_own = owner is self.raw
        note = f"has no Output, so {'its result' if is_own else 'the error'} replaces the whole input"
        remedy = f"give {label if is_own else 'the catcher of ' + label} an `Output` that keeps it, or use `Assign`"
        return [replacement(default, self.node.at if is_own else default.at, note, remedy)]

    def _leaving(self, owner: Object, site: Site, output: list[Operation]) -> list[Operation]:
        """The output, together with the assignments."""
        if "Assign" in owner and self.node.type != "Succeed":
            values = self.language.template(at := At(owner, "Assign"), site)
            assert isinstance(values, Record)
            output = [Bind(_ASSIGNED, values), *output]
            unread = "variable" if self.node.type == "Pass" else ""
            for name, (place, _) in values.entries.items():
                self.scope.assigned.setdefault(name, []).append(place)
                output.append(Write(VARIABLES, (name,), lookup(_ASSIGNED, (name,), at), place, unread=unread))
            if values.is_open or any(not name.isidentifier() for name in values.entries):
                output.append(Touch(VARIABLES, reads=False, writes=True))
        return output + forgetting(self.node.at) if self.is_vague else output

    def proceed(self) -> None:
        """Adds the edge for `Next` or `End`."""
        raw, scope, node = self.raw, self.scope, self.node
        if "Next" in raw:
            edge = scope.route(node, raw, "Next", DEFAULT)
            edge.occasion = f"{node.label} succeeds" if "Catch" in raw else ""
        elif raw.get("End"):
            scope.builder.link(node, scope.graph.end)
        else:
            scope.graph.is_complete = False
            if not self.language.document.is_torn(raw):
                summary, advice = f"nothing follows {node.label}", 'give it a `Next`, or `"End": true`'
                repairs = [Repair(f"End the run after {node.label}", [Put(raw, ("End",), True)], in_bulk=False)]
                self.language.faults.append(Fault("dead-end", node.at, summary, advice, repairs=repairs))

    def handle_errors(self) -> None:
        """Checks the retriers, and adds an edge for each catcher."""
        raw = self.raw
        if "Retry" in raw:
            self.language.faults += error_name_faults(raw["Retry"])
        if "Catch" not in raw:
            return
        self.language.faults += error_name_faults(raw["Catch"])
        if self.language.document.is_torn(raw["Catch"]):
            self.scope.graph.is_complete = False
        for at in items_of(raw, "Catch"):
            catcher, error = at.value, Known(ERROR_OUTPUT, at)
            edge = self.scope.route(self.node, catcher, "Next", f"Catch[{at.key}]")
            if self.paths:
                site, output = Site(ERROR, self.scope.context), [self._result_path(catcher, error)]
            else:
                site = Site(DOCUMENT, self.scope.context, ERROR)
                output = self._jsonata_output(catcher, site, error)
            unsure = forgetting(at) if self.doubts(catcher) else []
            edge.failure, edge.operations = True, [Bind(ERROR, error), *self._leaving(catcher, site, output), *unsure]


def replacement(value: Expression, at: At, note: str, remedy: str) -> Write:
    """A write of the whole document, with what to tell a later state that misses the old one."""
    return Write(DOCUMENT, (), value, at, claim=Claim.NONE, note=note, remedy=remedy)


def forgetting(at: At) -> list[Operation]:
    """For a state that may have read and written anything."""
    value = Apply([lookup(DOCUMENT, (), at)], ANY, at)
    return [Write(DOCUMENT, (), value, at, claim=Claim.NONE), Touch(VARIABLES, reads=True, writes=True)]


def _misplaced(placing: Operation | None, result: Expression | None) -> tuple[tuple[str, ...], list[str]] | None:
    """Where a result is nested, and its fields, which an `OutputPath` may mistakenly look for at the top."""
    if not isinstance(placing, Write) or not placing.path:
        return None
    if isinstance(result, Known):
        return placing.path, list(result.shape.fields.as_dict())
    return (placing.path, list(result.entries)) if isinstance(result, Record) else None


def _doubting(name: str, target: tuple[str, ...], document: Shape) -> Shape:
    """An open document may have the name, but it is far likelier that the result's field was meant."""
    if document.field(name) is not UNKNOWN_FIELD:
        return document
    meant = quote("$." + spell((*target, name)))
    doubt = f"is looked up after `ResultPath` has moved the result's to {meant}"
    return document.with_field(name, Field(ANY, gap=Gap(doubt=doubt)))
