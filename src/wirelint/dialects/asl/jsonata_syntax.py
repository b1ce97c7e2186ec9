"""What a JSONata expression reads and proves. jsonata-python does the parsing."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from jsonata import Jsonata
from jsonata.jexception import JException
from jsonata.parser import Parser

from wirelint.caching import remembered
from wirelint.model.paths import ParsedPath, PathError, Selector, Step
from wirelint.syntax.document import Span
from wirelint.wording import printable, quote

_ADDED_BY_AWS = ("partition", "range", "hash", "random", "uuid", "parse")
_REMOVED_BY_AWS = "eval"
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
# The parts of a node that see the same context value as it does, and those that see each of its items.
_BESIDE = ("lhs", "rhs", "condition", "then", "_else", "expression", "expressions", "arguments", "body", "lhs_object")
_WITHIN = ("stages", "predicate", "group", "terms", "expr", "pattern", "update", "delete")
# A regular expression is JavaScript's, which Python's engine might refuse. Nothing here runs one.
_ANY_PATTERN = re.compile("")


class Read(NamedTuple):
    """A path from a variable, whose name is the first step. It is `guarded` if the expression copes without it."""

    parsed: ParsedPath
    is_guarded: bool = False


class Proof(NamedTuple):
    """A test of one read, such as `exists` or `= null`; or `not`, `and` or `or` with further proofs; or nothing."""

    operator: str = ""
    operands: tuple["Proof", ...] = ()
    read: Read | None = None


class Summary(NamedTuple):
    reads: list[Read]
    # Whether the expression is its one read and nothing more.
    is_plain: bool
    proof: Proof
    calls: list[tuple[str, Span]]
    # The names that it binds, which may also be read as variables beforehand.
    bound: set[str]


@cache
def functions() -> frozenset[str]:
    return frozenset((*Jsonata.static_frame.bindings, *_ADDED_BY_AWS)) - {_REMOVED_BY_AWS}


@remembered
def summarise(text: str) -> Summary | PathError | None:
    """None if it is nested too deeply to follow."""
    try:
        tree = _parse(text)
        return tree if isinstance(tree, PathError) else _summarise(tree, _Walk(text))
    except RecursionError:
        return None


def _parse(text: str) -> Any:
    try:
        return Parser().parse(text, lambda pattern, flags: _ANY_PATTERN)
    except JException as error:
        end = min(max(error.location, 1), len(text))
        summary = f"this JSONata does not parse: {printable(str(error)[:120])}"
        return PathError((max(len(text[:end].rstrip()) - 1, 0), end), summary, "correct it there")
    except (AttributeError, LookupError, TypeError, ValueError):  # Some broken text trips the parser itself.
        return PathError((0, len(text)), "this JSONata does not parse", "correct it")


def _summarise(tree: Any, walk: "_Walk") -> Summary | PathError:
    walk.visit(tree, has_context=False, is_guarded=False)
    if walk.error:
        return walk.error
    reads = [read for read in walk.reads if read.parsed.steps[0] not in walk.bound]
    if any(name == "exists" for name, _ in walk.calls):
        reads = [read._replace(is_guarded=True) for read in reads]
    calls = [(name, span) for name, span in walk.calls if name not in walk.bound]
    whole = walk.path_of(tree)
    return Summary(
        reads, whole is not None and Selector.UNKNOWN not in whole.steps, walk.proof(tree), calls, walk.bound
    )


class _Walk:
    def __init__(self, text: str) -> None:
        self._text = text
        self.reads: list[Read] = []
        self.calls: list[tuple[str, Span]] = []
        self.bound: set[str] = set()
        self.error: PathError | None = None

    def visit(self, node: Any, *, has_context: bool, is_guarded: bool) -> None:
        self.bound.update(name for name in (node.focus, node.index) if isinstance(name, str))
        if node.type == "index":
            self.bound.add(node.value)
        elif node.type in ("bind", "lambda"):
            self.bound.update(each.value for each in ([node.lhs] if node.type == "bind" else node.arguments or ()))
        if path := self.path_of(node):
            self.reads.append(Read(path, is_guarded))
        if node.type == "path":
            for position, step in enumerate(node.steps):
                if position or not path:
                    self.visit(step, has_context=has_context or position > 0, is_guarded=is_guarded)
                else:
                    self._visit_parts(step, has_context=has_context, is_guarded=is_guarded)
        elif node.procedure and node.procedure.type == "variable":
            self.calls.append((node.procedure.value, self._span(node.procedure)))
        elif node.procedure:
            self.visit(node.procedure, has_context=has_context, is_guarded=is_guarded)
        else:
            self._check_root(node, has_context)
        self._visit_parts(node, has_context=has_context, is_guarded=is_guarded)

    def _visit_parts(self, node: Any, *, has_context: bool, is_guarded: bool) -> None:
        is_guarded = is_guarded or node.type == "condition"
        for names, in_context in ((_BESIDE, has_context), (_WITHIN, True)):
            for child in _nodes([getattr(node, name, None) for name in names]):
                self.visit(child, has_context=in_context, is_guarded=is_guarded)

    def _check_root(self, node: Any, has_context: bool) -> None:
        """Step Functions gives an expression no input document."""
        is_variable = node.type == "variable"
        needs_context = node.type in ("name", "wildcard", "descendant") or (is_variable and not node.value)
        if not self.error and ((is_variable and node.value == "$") or (needs_context and not has_context)):
            start, end = self._span(node)
            start -= is_variable
            summary = f"{quote(self._text[start:end])} refers to nothing in Step Functions"
            self.error = PathError((start, end), summary, _rooted(node.value if node.type == "name" else None))

    def path_of(self, node: Any) -> ParsedPath | None:
        """Its plain start, if it starts at a variable. An unknown step stands for the rest."""
        head, *rest = node.steps if node.type == "path" else [node]
        if head.type != "variable" or head.value in ("", "$"):
            return None
        steps: list[Step] = []
        spans: list[Span] = []
        is_plain = not (node.group or node.keep_singleton_array or node.keep_array)
        for part in (head, *rest):
            if part is not head and part.type != "name":
                is_plain = False
                break
            steps.append(part.value)
            spans.append(self._span(part))
            stages = part.stages or part.predicate or []
            if part.tuple or part.group or not all(map(_is_index, stages)):
                is_plain = False
                break
            steps += [int(stage.expr.value) for stage in stages]
            spans += [(stage.position - 1, self._text.find("]", stage.position) + 1) for stage in stages]
        if not is_plain:
            steps.append(Selector.UNKNOWN)
            spans.append(spans[-1])
        return ParsedPath(tuple(steps), tuple(spans))

    def proof(self, node: Any) -> Proof:
        if node.type == "block" and len(node.expressions) == 1:
            return self.proof(node.expressions[0])
        if node.type == "binary" and node.value in ("and", "or"):
            return Proof(node.value, (self.proof(node.lhs), self.proof(node.rhs)))
        # Any comparison with what is undefined is false.
        if node.type == "binary" and node.value in _COMPARISONS and (path := self.path_of(node.lhs)):
            is_null = node.rhs.type == "value" and not isinstance(node.rhs.value, bool)
            return Proof(f"{node.value} null" if is_null else "compared", read=Read(path, True))
        if node.type == "binary" and node.value == "=" and isinstance(node.rhs.value, bool):
            return self.proof(node.lhs) if node.rhs.value else Proof("not", (self.proof(node.lhs),))
        if node.type == "function" and len(node.arguments) == 1:
            if node.procedure.value == "not":
                return Proof("not", (self.proof(node.arguments[0]),))
            if node.procedure.value == "exists" and (path := self.path_of(node.arguments[0])):
                return Proof("exists", read=Read(path, True))
        return Proof()

    def _span(self, node: Any) -> Span:
        """Of a name, without its `$` or its quotes. The library gives only the offset after a token."""
        end = node.position
        end -= node.type == "name" and self._text[end - 1 : end] in ("`", '"', "'")
        return max(end - len(str(node.value)), 0), end


def _rooted(name: str | None) -> str:
    if name == "undefined":
        return "test for a value with `$exists(…)`"
    if name is None:
        return "write `$states.input`"
    return f"write {quote(f'$states.input.{name}')}, or {quote(f'${name}')} for a variable"


def _is_index(stage: Any) -> bool:
    return bool(stage.type == "filter" and stage.expr.type == "number" and isinstance(stage.expr.value, int))


def _nodes(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for each in value:
            yield from _nodes(each)
    elif isinstance(value, Parser.Symbol):
        yield value
