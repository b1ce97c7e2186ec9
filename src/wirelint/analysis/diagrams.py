"""Binary decision diagrams, with a bound on the work."""

from collections.abc import Iterable

Condition = int
NEVER, ALWAYS = 0, 1

_MAX_RECURSION = 300


class TooComplexError(Exception):
    """The work is past its bound, so the answer is unknown."""


class Diagrams:
    """A later variable is tested before an earlier one, so adding one to a condition is constant work."""

    def __init__(self, steps: int) -> None:
        # By condition: its variable, and what remains if that is false or true.
        self._tests: list[tuple[int, Condition, Condition]] = [(-1, NEVER, NEVER), (-1, ALWAYS, ALWAYS)]
        self._interned: dict[tuple[int, Condition, Condition], Condition] = {}
        self._results: dict[tuple[Condition, Condition, Condition], Condition] = {}
        self._steps_left = steps

    def both(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, other, NEVER, 0)

    def either(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, ALWAYS, other, 0)

    def without(self, one: Condition, other: Condition) -> Condition:
        return self._choose(other, NEVER, one, 0)

    def any_of(self, conditions: Iterable[Condition]) -> Condition:
        result = NEVER
        for condition in conditions:
            result = self.either(result, condition)
        return result

    def all_of(self, conditions: Iterable[Condition]) -> Condition:
        result = ALWAYS
        for condition in conditions:
            result = self.both(result, condition)
        return result

    def _satisfying(self, condition: Condition) -> dict[int, bool]:
        """Values that meet the condition, the latest variable first."""
        values: dict[int, bool] = {}
        while condition > ALWAYS:
            variable, if_false, if_true = self._tests[condition]
            values[variable] = not if_false
            condition = if_false or if_true
        return values

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooComplexError

    def _holds(self, condition: Condition, values: dict[int, bool]) -> bool:
        while condition > ALWAYS:
            variable, if_false, if_true = self._tests[condition]
            condition = if_true if values.get(variable) else if_false
        return condition == ALWAYS

    def _test(self, variable: int, if_false: Condition, if_true: Condition) -> Condition:
        if if_false == if_true:
            return if_true
        test = variable, if_false, if_true
        if test not in self._interned:
            self._interned[test] = len(self._tests)
            self._tests.append(test)
        return self._interned[test]

    def _choose(self, test: Condition, then: Condition, otherwise: Condition, depth: int) -> Condition:
        then = ALWAYS if then == test else then
        otherwise = NEVER if otherwise == test else otherwise
        if test == ALWAYS or then == otherwise:
            return then
        if test == NEVER:
            return otherwise
        if then == ALWAYS and otherwise == NEVER:
            return test
        key = test, then, otherwise
        if key not in self._results:
            self.spend(1)
            if depth > _MAX_RECURSION:
                raise TooComplexError
            ifs, thens, elses = self._tests[test], self._tests[then], self._tests[otherwise]
            variable = max(ifs[0], thens[0], elses[0])
            # A condition that does not begin with that variable is the same on both sides of it.
            _, test_low, test_high = ifs if ifs[0] == variable else (0, test, test)
            _, then_low, then_high = thens if thens[0] == variable else (0, then, then)
            _, else_low, else_high = elses if elses[0] == variable else (0, otherwise, otherwise)
            if_false = self._choose(test_low, then_low, else_low, depth + 1)
            self._results[key] = self._test(
                variable, if_false, self._choose(test_high, then_high, else_high, depth + 1)
            )
        return self._results[key]
