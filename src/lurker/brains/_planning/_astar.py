"""A* over sets of facts, as a kernel.

A state is a row of words of bits. The heuristic shares each operator's cost among the goal's facts
that it gives, and sums the least share of each that is still lacking. That never overestimates,
so the first plan found is the cheapest.
"""

from __future__ import annotations

import math

from lurker._jit import Floats, Ints, Longs, Record, Table, helper, inline, kernel
from lurker.navigation._heap import Slot, pop, push

WORD_BITS = 63  # so that a word is never negative
NO_PLAN, PAST_LIMIT = -1, -2
NO_NODE = -1

# Added to each cost, so that of two equal plans the shorter wins, and only the goal estimates 0.
_STEP_COST = 1e-9
# Of nodes with the same total, those nearer to the goal go first. It is far below any real cost.
_DEPTH_FIRST = 1.0 - 1e-11
# The same costs summed in another order differ by less than this, which is no improvement.
_CHEAPER = 1.0 - 1e-12
_FIRST_BUCKETS = 64  # The hash table grows as it fills, so a small search clears little.
_MIXER = 0x2545F4914F6CDD1D  # an odd multiplier that spreads bits well


class Rule(Record):
    """One word of one operator: the bits that it tests and sets, and their values."""

    tested: int
    needed: int
    changed: int
    given: int


class Want(Record):
    """One fact of one of the ways to meet the goal. Those of one way are adjacent."""

    way: int
    word: int
    bit: int
    value: int


class Visit(Record):
    """A state, as reached by one route. It is stale once a cheaper route has been found."""

    cost: float
    estimate: float
    parent: int
    operator: int
    stale: bool


@helper
def _share_costs(
    rules: Table[Rule], costs: Floats, wants: Table[Want], shares: Floats, words: int
) -> None:
    shares[: len(wants)] = math.inf
    first = 0
    while first < len(wants):
        end = first
        while end < len(wants) and wants[end].way == wants[first].way:
            end += 1
        for operator in range(len(costs)):
            count = 0
            for at in range(first, end):
                count += _gives(rules[operator * words + wants[at].word], wants[at])
            for at in range(first, end):
                if _gives(rules[operator * words + wants[at].word], wants[at]):
                    shares[at] = min(shares[at], (costs[operator] + _STEP_COST) / count)
        first = end


@inline
def _gives(rule: Rule, want: Want) -> bool:
    return rule.changed & want.bit != 0 and rule.given & want.bit == want.value


@inline
def _estimate(wants: Table[Want], shares: Floats, states: Longs, row: int) -> float:
    least, total, way = math.inf, 0.0, 0
    for at in range(len(wants)):
        want = wants[at]
        if want.way != way:
            least, total, way = min(least, total), 0.0, want.way
        if states[row + want.word] & want.bit != want.value:
            total += shares[at]
    return min(least, total)


@inline
def _bucket_of(buckets: Ints, size: int, states: Longs, row: int, words: int) -> int:
    """The bucket that holds the state at a row, or the empty one where it belongs."""
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ states[row + word]) * _MIXER
        mixed ^= mixed >> 32
    bucket = (mixed * _MIXER >> 32) & (size - 1)
    while buckets[bucket] != NO_NODE:
        other, word = buckets[bucket] * words, 0
        while word < words and states[other + word] == states[row + word]:
            word += 1
        if word == words:
            break
        bucket = (bucket + 1) & (size - 1)
    return bucket


@helper
def _rehash(buckets: Ints, size: int, states: Longs, count: int, words: int) -> None:
    """Of several visits to one state, the last is the cheapest, and so keeps the bucket."""
    buckets[:size] = NO_NODE
    for node in range(count):
        buckets[_bucket_of(buckets, size, states, node * words, words)] = node


@inline
def _apply(rules: Table[Rule], first: int, states: Longs, row: int, into: int, words: int) -> bool:
    """Write the state that an operator leads to, if its needs are met."""
    for word in range(words):
        rule, bits = rules[first + word], states[row + word]
        if bits & rule.tested != rule.needed:
            return False
        states[into + word] = bits & ~rule.changed | rule.given
    return True


@kernel
def search(
    rules: Table[Rule],
    costs: Floats,
    wants: Table[Want],
    words: int,
    limit: int,
    states: Longs,
    visits: Table[Visit],
    heap: Table[Slot],
    buckets: Ints,
    shares: Floats,
) -> int:
    """The visit that ends the cheapest plan from the first row of ``states``, or why none does."""
    _share_costs(rules, costs, wants, shares, words)
    start = visits[0]
    start.cost, start.parent, start.stale = 0.0, NO_NODE, False
    start.estimate = _estimate(wants, shares, states, 0)
    count, size = 1, _FIRST_BUCKETS
    _rehash(buckets, size, states, count, words)
    waiting = push(heap, 0, 0, 0.0)
    while waiting:
        node = heap[1].node
        waiting = pop(heap, waiting)
        here = visits[node]
        if here.stale:
            continue
        if here.estimate == 0.0:
            return node
        for operator in range(len(costs)):
            row = count * words
            if not _apply(rules, operator * words, states, node * words, row, words):
                continue
            cost = here.cost + costs[operator] + _STEP_COST
            bucket = _bucket_of(buckets, size, states, row, words)
            known = buckets[bucket]
            if known != NO_NODE and cost >= visits[known].cost * _CHEAPER:
                continue
            estimate = _estimate(wants, shares, states, row)
            if cost + estimate == math.inf:
                continue
            if count == limit:
                return PAST_LIMIT
            if known != NO_NODE:
                visits[known].stale = True
            visit = visits[count]
            visit.cost, visit.estimate, visit.stale = cost, estimate, False
            visit.parent, visit.operator = node, operator
            buckets[bucket] = count
            waiting = push(heap, waiting, count, cost * _DEPTH_FIRST + estimate)
            count += 1
            if 2 * count > size:
                size *= 4
                _rehash(buckets, size, states, count, words)
    return NO_PLAN


def buckets_for(limit: int) -> int:
    """The most buckets that a search uses."""
    size = _FIRST_BUCKETS
    while 2 * limit > size:
        size *= 4
    return size
