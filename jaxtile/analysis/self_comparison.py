"""Finds where a rounded value is compared with something that was selected from it.

The derivative of a maximum tests `s == max(s)`. That finds a match only if both sides read the
same bits of `s`, and two copies of a float computation may differ in their last bits. So such a
value, the *fork*, must not be rebuilt for one side alone.

A *shift* is found too. In `exp(s - max(s))`, one last bit of a large `s` moves a weight by a lot,
so the weights of one copy do not add up to the total of another.

The analysis follows dependence, on a graph whose nodes bear the names of JAX's primitives. Both
jaxprs and the IR are read into it.
"""

from __future__ import annotations

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from operator import or_
from typing import Any, NamedTuple


class Role(Enum):
    MOVE = auto()  # passes elements on as they are
    MASK = auto()  # the same, but may put others in their place
    PICK = auto()  # selects elements by their order or their position
    JOIN = auto()  # puts values side by side
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    INVERT = auto()  # makes a sum or a product cancel
    SQUARE = auto()  # cancels nothing that it is added to
    EXP = auto()
    SMOOTH = auto()
    SINGULAR = auto()  # a rounding error at the edge of its domain gives a NaN or an infinity
    STEP = auto()  # jumps
    COMPARE = auto()
    SUM = auto()
    PRODUCT = auto()  # of matrices
    WEIGHTED_SUM = auto()
    UNKNOWN = auto()  # may do any of these


INNER_PRODUCT = "inner_product"  # a product whose operands have the same axes

_NAMES = {
    Role.MOVE: """copy convert convert_element_type broadcast_in_dim transpose reshape squeeze tile
        rev slice dynamic_slice split unstack pad stop_gradient abs real imag conj name pvary
        reduce_precision sharding_constraint reshard device_put bitcast bitcast_convert_type
        all_gather all_to_all""",
    Role.MASK: "select_n",
    Role.PICK: """max min clamp reduce_max reduce_min reduce_window_max reduce_window_min cummax
        cummin top_k approx_top_k sort gather scatter scatter-max scatter-min scatter-add pmax
        pmin""",
    Role.JOIN: "concatenate stack dynamic_update_slice",
    Role.ADD: "add add_any",
    Role.SUBTRACT: "sub",
    Role.MULTIPLY: "mul",
    Role.DIVIDE: "div atan2",
    Role.INVERT: "neg integer_pow",
    Role.SQUARE: "square",
    Role.EXP: "exp exp2",
    Role.SMOOTH: """tanh logistic sin cos tan sinh cosh asinh atan erf erfc expm1 lgamma
        digamma complex one_minus_square psum psum_invariant reduce_scatter""",
    Role.SINGULAR: "sqrt rsqrt cbrt pow log log2 log1p acos asin acosh atanh erf_inv",
    Role.STEP: "sign floor ceil round rem",
    Role.COMPARE: "eq ne lt le gt ge eq_to le_to lt_to",
    Role.SUM: """reduce_sum reduce_prod reduce_window_sum cumsum cumprod cumlogsumexp
        argmax argmin is_finite fft cholesky triangular_solve lu qr svd eigh""",
    Role.PRODUCT: "dot_general conv_general_dilated ragged_dot_general",
    Role.WEIGHTED_SUM: INNER_PRODUCT,
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_EXACT = {Role.MOVE, Role.MASK, Role.PICK, Role.JOIN, Role.STEP, Role.COMPARE}
_CANCELLING = {Role.SUBTRACT, Role.DIVIDE, Role.COMPARE, Role.UNKNOWN}
_SENSITIVE = {Role.STEP, Role.COMPARE, Role.UNKNOWN}
_ELEMENTWISE_PICKS = {"max", "min", "clamp"}
_SCALINGS = {"select_n", "convert", "convert_element_type", "mul", "div", "neg"}
_FARTHEST = 12  # values between a subtraction and the exponential that it feeds


def power_name(exponent: int) -> str:
    """What to call `integer_pow` in a graph."""
    return "square" if exponent > 0 and exponent % 2 == 0 else "integer_pow"


class Node(NamedTuple):
    role: Role
    inputs: list[Any]  # without constants, conditions and indices
    outputs: Sequence[Any]
    owner: Any  # the op or equation that it stands for
    name: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class SelfComparison:
    forks: list[Any]  # the values of which both sides must read one copy
    test: Node  # whose result hangs on the last bit
    between: dict[Any, list[Any]]  # each value on the way, with those that it is made from
    source: Any = None  # the last value that both sides come from, if there is one

    @property
    def selection(self) -> list[Any]:
        """The values that are made on the way from the source to the test."""
        return [value for value, sources in self.between.items() if sources]

    def from_source(self) -> SelfComparison:
        """Returns the comparison without what leads up to its source."""
        later = itertools.takewhile(lambda value: value is not self.source, self.between)
        between = {value: self.between[value] for value in later}
        between |= {} if self.source is None else {self.source: []}
        return replace(self, forks=[x for x in self.forks if x in between], between=between)

    def around_source(self) -> set[Any]:
        """Returns the values that reach the test by some path that avoids the source."""
        values = [x for x in self.test.inputs if x in self.between]
        for value in values:
            made_from = () if value is self.source else self.between.get(value, ())
            values += [x for x in made_from if x not in values]
        return set(values)


class Comparisons(NamedTuple):
    exact: list[SelfComparison]
    shifts: list[SelfComparison]  # their tests are subtractions


class Graph:
    """`kind_of` gives "bool", "float" or any other word for a value's elements."""

    def __init__(self, kind_of: Callable[[Any], str]) -> None:
        self.kind_of = kind_of
        self.nodes: list[Node] = []
        self.has_cycles = False

    def move(self, inputs: Iterable[Any], output: Any, owner: Any) -> Node:
        """`output` is one of `inputs`, as a loop's carry is its start or its last update."""
        self.nodes.append(Node(Role.MOVE, [x for x in inputs if x is not None], [output], owner))
        return self.nodes[-1]

    def apply(self, name: str, operands: Sequence[Any], outputs: Sequence[Any], owner: Any) -> None:
        """The primitive `name`. A constant operand is given as None."""
        role = _ROLES.get(name, Role.UNKNOWN)
        if name.startswith("convert") and self.kind_of(outputs[0]) != "float":
            role = Role.STEP
        elif name == "div" and operands[1] is not None:
            self.nodes.append(Node(Role.SINGULAR, [operands[1]], (), owner))
        elif name == "sort" and len(operands) > 1:  # the order of equal keys shows in the others
            self.nodes.append(Node(Role.STEP, [x for x in operands if x is not None], (), owner))
        elif name == "top_k":
            outputs = outputs[:1]
        elif name in ("gather", "dynamic_slice"):
            operands = operands[:1]
        elif name == "select_n":
            operands = operands[1:]
        self.nodes.append(Node(role, [x for x in operands if x is not None], outputs, owner, name))

    def self_comparisons(self, rounded: Iterable[Hashable] = ()) -> Comparisons:
        """`rounded` are inputs of the graph that may themselves be rebuilt."""
        exponents = [x for node in self.nodes if node.role is Role.EXP for x in node.inputs]
        if not exponents and not any(n.role in (*_SENSITIVE, Role.SINGULAR) for n in self.nodes):
            return Comparisons([], [])
        analysis = _Analysis(self, rounded)
        return Comparisons(analysis.find(), analysis.find_shifts(exponents))


class _Facts(NamedTuple):
    """What a value has to do with each possible fork. Each field has one bit for each of those."""

    follows: int = 0  # each of its elements is a function of a few of the fork's
    opposed: int = 0  # and was selected or inverted, so that it may cancel the fork itself
    tied: int = 0  # it has met the fork again, so one of its elements may be exactly 0 or 1
    softly_tied: int = 0  # it is the exponential of that, which is harmless unless it is compared
    weighted: int = 0  # it is the fork times weights, which may be one-hot
    summed: int = 0  # it depends on a sum over the fork, which no single element equals
    logged: int = 0  # it is the logarithm of such a sum, which makes a logsumexp of a maximum


_NONE = _Facts()


class _Analysis:
    def __init__(self, graph: Graph, rounded: Iterable[Hashable]) -> None:
        self.nodes, self.kind_of = graph.nodes, graph.kind_of
        self.maker = {value: n for n, node in enumerate(self.nodes) for value in node.outputs}
        self.masks: set[Hashable] = set()
        self.rounded = set(rounded)
        self.bits = self._possible_forks(self.rounded)
        self.rounded_bits = sum(bit for value, bit in self.bits.items() if value in self.rounded)
        self.facts: dict[Hashable, _Facts] = {v: _Facts(bit) for v, bit in self.bits.items()}
        self.hanging: dict[int, int] = {}  # for each test, the forks whose last bits decide it
        changed = self._propagate(set(self.facts))
        while changed and graph.has_cycles:
            changed = self._propagate(changed)

    def _possible_forks(self, rounded: set[Hashable]) -> dict[Hashable, int]:
        """Returns a bit for each value that is read twice, and adds to `rounded`.

        Exact floats get one too, since they may be the scores of a softmax.
        """
        for role, inputs, outputs, *_ in self.nodes:
            inherits = not rounded.isdisjoint(inputs)
            for value in outputs:
                kind = self.kind_of(value)
                if kind == "bool" or (role is Role.MOVE and not self.masks.isdisjoint(inputs)):
                    self.masks.add(value)
                elif inherits or (kind == "float" and role not in _EXACT):
                    rounded.add(value)
        reads = Counter(value for node in self.nodes for value in node.inputs)
        twice = (value for value, count in reads.items() if count > 1)
        forks = (value for value in twice if value in rounded or self.kind_of(value) == "float")
        return {value: 1 << n for n, value in enumerate(forks)}

    def _propagate(self, changed: set[Hashable]) -> set[Hashable]:
        """Visits what follows from the values `changed`. Returns those whose facts then grew."""
        learned: set[Hashable] = set()
        for n, node in enumerate(self.nodes):
            if changed.isdisjoint(node.inputs) and learned.isdisjoint(node.inputs):
                continue
            result, hangs_on = self._after(node, [self.facts.get(x, _NONE) for x in node.inputs])
            if hangs_on:
                self.hanging[n] = self.hanging.get(n, 0) | hangs_on
            for value in node.outputs:
                old, own = self.facts.get(value, _NONE), self.bits.get(value, 0)
                # In a loop, a fork may depend on a sum over its own earlier self.
                fresh = result._replace(summed=result.summed & ~own) if own else result
                if value not in self.masks and (new := _union([old, fresh])) != old:
                    self.facts[value] = new
                    learned.add(value)
        return learned

    def _after(self, node: Node, operands: Sequence[_Facts]) -> tuple[_Facts, int]:
        """The facts of a node's results, and the forks on whose last bits it hangs."""
        role = node.role
        follows, opposed, tied, soft, weighted, summed, logged = together = _union(operands)
        if role is Role.MOVE:
            return together, 0
        twice = seen = 0
        for operand in operands:
            twice |= seen & operand.follows
            seen |= operand.follows
        if role in (Role.PRODUCT, Role.WEIGHTED_SUM):  # a product with a mask may pick elements
            may_pick = role is Role.WEIGHTED_SUM or not self.masks.isdisjoint(node.inputs)
            weighted = follows & ~twice & ~soft if may_pick else 0
        if role in (Role.SUM, Role.PRODUCT, Role.WEIGHTED_SUM):
            return _Facts(weighted, weighted, summed=follows & ~weighted), 0
        if role is Role.MASK:
            return together._replace(weighted=follows & ~twice & ~soft), 0
        if role is not Role.PICK:
            tied |= twice if role in _CANCELLING else twice & opposed
        hangs_on = tied | soft if role in _SENSITIVE else tied if role is Role.SINGULAR else 0
        weighs = role is Role.MULTIPLY and len(operands) > 1
        weighted = follows & ~twice & ~soft if weighs else weighted * (role is Role.MULTIPLY)
        if role in (Role.PICK, Role.INVERT, Role.UNKNOWN, Role.SUBTRACT, Role.DIVIDE):
            opposed = follows
        elif role is Role.SQUARE:
            opposed = 0
        if role is Role.EXP:
            tied, soft = 0, tied | soft
        elif len(operands) > 1:
            soft = 0
        if role in (Role.ADD, Role.SUBTRACT):
            tied, opposed = tied & ~summed, opposed & ~summed
            follows, logged = follows & ~logged, 0
        elif node.name in ("log", "log2"):
            logged = summed
        if (
            hangs_on := hangs_on & self.rounded_bits
        ):  # what follows from here is settled with this test
            tied = soft = 0
        return _Facts(follows, opposed, tied, soft, weighted, summed, logged), hangs_on

    def find(self) -> list[SelfComparison]:
        return [self._traced(self.nodes[n], bits) for n, bits in self.hanging.items()]

    def find_shifts(self, exponents: Iterable[Hashable]) -> list[SelfComparison]:
        """Returns where a value meets what was picked from it, on the way to any of `exponents`."""
        meetings = dict(filter(None, map(self._last_meeting, exponents)))
        traced = (self._traced(self.nodes[n], bits).from_source() for n, bits in meetings.items())
        return list(map(self._unscaled, filter(self._is_shift, traced)))

    def _unscaled(self, found: SelfComparison) -> SelfComparison:
        """Moves the source back past masks and scales, to the first value that has other users.

        Those may apply its statistics too, as `exp(s - logsumexp(where(mask, s, -inf)))` does.
        """
        between, value = dict(found.between), found.source
        while value in self.maker and (node := self.nodes[self.maker[value]]).name in _SCALINGS:
            if len(node.inputs) != 1:
                break
            between[value], value = node.inputs, node.inputs[0]
            if value in self.bits:
                found = replace(found, between=between | {value: []}, source=value)
        return found

    def _is_shift(self, found: SelfComparison) -> bool:
        """Two sides that are both gathered, as neighbours are, have no element that must cancel."""
        made = (self.nodes[self.maker[x]] for x, sources in found.between.items() if sources)
        picks = [n for n in made if n.role is Role.PICK and n.name not in _ELEMENTWISE_PICKS]
        picked = {value for node in picks for value in node.outputs}
        unpicked = [x for x in found.test.inputs if x in found.between and x not in picked]
        for value in unpicked:
            unpicked += [x for x in found.between[value] if x not in picked and x not in unpicked]
        reads_directly = not all(map(found.between.get, unpicked))
        return any(reads_directly or node.name.startswith("reduce_") for node in picks)

    def _last_meeting(self, exponent: Hashable) -> tuple[int, int] | None:
        """The sum or difference before it whose two sides follow the same forks, and those."""
        sources = [exponent]
        for value in filter(self.maker.__contains__, itertools.islice(sources, _FARTHEST)):
            role, inputs, *_ = self.nodes[self.maker[value]]
            follows = [self.facts.get(x, _NONE).follows for x in inputs]
            if role in (Role.SUBTRACT, Role.ADD) and len(inputs) == 2 and follows[0] & follows[1]:
                return self.maker[value], follows[0] & follows[1]
            sources += [x for x, bits in zip(inputs, follows) if bits]
        return None

    def _traced(self, test: Node, bits: int) -> SelfComparison:
        """Walks back from `test`, until both sides have come from one value."""

        def on_the_way(node: Node) -> list[Hashable]:
            return [x for x in node.inputs if self.facts.get(x, _NONE).follows & bits]

        between: dict[Hashable, list[Hashable]] = {}
        reads: defaultdict[Hashable, int] = defaultdict(int)
        waiting: list[tuple[int, int, Hashable]] = []

        def visit(values: Iterable[Hashable]) -> None:
            for value in values:
                if not reads[value]:
                    heapq.heappush(waiting, (-self.maker.get(value, -1), len(reads), value))
                reads[value] += 1

        visit(on_the_way(test))
        source = None
        while waiting:
            value = heapq.heappop(waiting)[-1]
            facts = self.facts[value]
            if source is None and not waiting and reads[value] > 1:
                source = value
            is_source = not waiting and not (facts.tied | facts.softly_tied) & bits
            ends = value not in self.maker or (is_source and reads[value] > 1)
            between[value] = [] if ends else on_the_way(self.nodes[self.maker[value]])
            visit(between[value])
        forks = [
            x for x in between if reads[x] > 1 and self.bits.get(x, 0) & bits & self.rounded_bits
        ]
        return SelfComparison(forks, test, between, source)


def _union(facts: Sequence[_Facts]) -> _Facts:
    found = _NONE
    for each in facts:
        if each is not _NONE:
            found = each if found is _NONE else _Facts._make(map(or_, found, each))
    return found
