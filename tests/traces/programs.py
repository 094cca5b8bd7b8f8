"""Random C++-like functions, with their static chains, their logs and the paths really taken.

This is the judge of matching. It knows each run's call stack and loop passes, which a log lacks,
and models only how the analyser and the runtime describe each construct.
"""

from itertools import count, islice, product
from typing import NamedTuple

from tests.traces import logs

LOOPS = ("while", "range-for", "do-while", "headless", "forever")
CONSTRUCTS = ("if", "and-or", "switch", "call", *LOOPS)


class Node(NamedTuple):
    kind: str
    line: int
    operands: tuple = ()  # Of a condition: (line, kind, text) each.
    blocks: tuple = ()
    detail: object = None


class Program:
    """Functions `f0`, `f1`, ..., each of which may call the later ones."""

    def __init__(self, random, constructs=CONSTRUCTS, functions=3):
        self._random, self._constructs, self._lines = random, constructs, count(2, 2)
        self._count = functions
        self.bodies = [self._body(number) for number in range(functions)]
        self.chains = [[path for path in _paths(body) if path] for body in self.bodies]

    def meta(self):
        return {
            f"int f{number}(int)": [(steps, jump[1]) for steps, jump in chains]
            for number, chains in enumerate(self.chains)
        }

    def _body(self, number):
        while True:
            self._function = number
            body = [*self._block(2, ()), Node("return", 0, detail="result")]
            if 0 < len(list(islice(_paths(body), 80))) < 80:
                return body

    def _block(self, depth, jumps):
        size = self._random.choice((0, 1, 1, 2) if depth < 2 else (1, 2, 2, 3))
        return [self._statement(depth, jumps) for _ in range(size if depth >= 0 else 0)]

    def _branch(self, depth, jumps):
        jump = self._random.choice((None, None, "return", *jumps))
        returned = self._random.choice(("result", "0", "1", "2"))
        return self._block(depth, jumps) + ([Node(jump, 0, detail=returned)] if jump else [])

    def _statement(self, depth, jumps):
        random, line = self._random, next(self._lines)
        kind = random.choice(self._constructs) if depth and random.random() < 0.7 else "if"
        pair = ((line, "IF", f"a{line}"), (line + (line % 4 == 0), "IF", f"b{line}"))
        if kind == "call" and self._function + 1 < self._count:
            return Node(kind, line, detail=random.randrange(self._function + 1, self._count))
        if kind == "recursion":
            again = [Node("call", line, detail=self._function)] * random.choice((1, 1, 2))
            return Node("if", line, pair[:1], (again, []))
        if kind == "switch":
            inner = tuple({"break", *jumps} - {"continue"})
            blocks = [self._block(depth - 2, inner) for _ in range(3)]
            blocks = [block + [Node("break", 0)] * (random.random() < 0.7) for block in blocks]
            return Node(kind, line, (), tuple(blocks), random.random() < 0.5)
        if kind not in LOOPS:
            blocks = (self._branch(depth - 1, jumps), self._block(depth - 2, jumps))
            return Node("if", line, pair[: 1 + (kind == "and-or")], blocks, random.random() < 0.5)
        body = self._block(depth - 1, ("break", "continue"))
        if kind == "forever":
            way_out = Node("if", line, pair[:1], ([Node("break", 0)], []))
            return Node(kind, line, (), ([way_out, *body] if line % 4 else [*body, way_out],))
        head = ((line, "LOOP", f"range_for:v{line}" if kind == "range-for" else f"i{line} < n"),)
        return Node(kind, line, pair if kind == "headless" else head, (body,), line % 3 > 0)


def _tests(node):
    """Each way through a condition, and its value. `detail` is true for `&&`."""
    first, *rest = node.operands
    stop = not node.detail if rest else False
    yield [(*first, stop)], stop
    if not rest:
        yield [(*first, True)], True
    for second, value in product(rest, (False, True)):
        yield [(*first, not stop), (*second, value)], value


def _label(node, number, logged=False):
    """The step of a switch's label. Its last block is the `default`, if `detail` is true."""
    cases = [f"k{node.line} == {n}" for n in range(3 - node.detail)]
    if number < len(cases):
        return node.line, "CASE", cases[number], True
    return node.line, "DEFAULT", " || ".join(cases if logged else cases[::-1]), logged


def _paths(block):
    """The static chains of a block: (steps, the jump that ends it or None)."""
    if not block:
        yield [], None
        return
    for steps, jump in _node_paths(block[0]):
        for more, last in [([], jump)] if jump else _paths(block[1:]):
            yield steps + more, last


def _past_loop(jump):
    return jump if jump and jump[0] == "return" else None


def _node_paths(node):
    if node.kind in ("return", "break", "continue"):
        yield [], (node.kind, node.detail)
    elif node.kind == "call":
        yield [], None
    elif node.kind == "switch":
        for number in range(4 - node.detail):
            for steps, jump in _paths([one for block in node.blocks[number:] for one in block]):
                yield [_label(node, number), *steps], _past_loop(jump)
    elif node.kind in ("do-while", "forever"):
        for steps, jump in _paths(node.blocks[0]):
            if jump and jump[0] != "continue":
                yield steps, _past_loop(jump)
            elif node.kind == "do-while":
                yield [*steps, (*node.operands[0], False)], None
    else:
        for head, value in _tests(node):
            block = node.blocks[not value] if value or node.kind == "if" else []
            for steps, jump in _paths(block):
                yield head + steps, jump if node.kind == "if" else _past_loop(jump)


class Run:
    """One call of `f0` with random values. A path is a list of steps and of lists of passes."""

    def __init__(self, program, random, call=1):
        self._program, self._random, self._call = program, random, call
        self.events, self.paths = [], []
        self._activate(0)

    def first_pass_chains(self):
        """(function, chain) for each activation whose first passes are a chain. `f0` is last."""
        return [(f, self._find(f, next(_choices(path)))) for f, path in self.paths]

    def possible_chains(self, outermost=False):
        """All that some choice of one pass from each loop would give."""
        paths = self.paths[-1:] if outermost else self.paths
        found = {(f, self._find(f, steps)) for f, path in paths for steps in _choices(path)}
        return {pair for pair in found if pair[1] is not None}

    def _find(self, function, steps):
        chains = [chain for chain, _ in self._program.chains[function]]
        return chains.index(steps) if steps in chains else None

    def _activate(self, function):
        path = []
        self._block(self._program.bodies[function], function, path)
        self.paths.append((function, path))

    def _log(self, function, line, kind, text, value):
        where = {"line": line, "kind": kind, "func": f"int f{function}(int)"}
        self.events.append(logs.cond(text, value, call=self._call, **where))

    def _block(self, block, function, path):
        for node in block:
            jump = self._node(node, function, path)
            if jump:
                return jump
        return None

    def _test(self, node, function, path):
        steps, value = self._random.choice(list(_tests(node)))
        if len(self.events) > 20 and any(one.kind == "call" for one in node.blocks[0]):
            steps, value = next(way for way in _tests(node) if not way[1])  # Recursion must end.
        for step in steps:
            if value or node.kind != "range-for":
                self._log(function, *step)
        path += steps
        return value

    def _node(self, node, function, path):
        if node.kind == "call":
            return self._activate(node.detail)
        if node.kind == "if":
            return self._block(node.blocks[not self._test(node, function, path)], function, path)
        if node.kind == "switch":
            return self._switch(node, function, path)
        return self._loop(node, function, path) if node.kind in LOOPS else node.kind

    def _switch(self, node, function, path):
        first = self._random.randrange(4 - node.detail)
        path.append(_label(node, first))
        for number in range(first, 3):
            self._log(function, *_label(node, number, logged=True))
            jump = self._block(node.blocks[number], function, path)
            if jump:
                return jump if jump == "return" else None
        return None

    def _loop(self, node, function, path):
        passes = []
        path.append(passes)
        while True:
            steps = []
            if node.kind not in ("do-while", "forever") and not self._test(node, function, steps):
                passes += [] if passes else [steps]
                return None
            jump = self._block(node.blocks[0], function, steps)
            is_over = jump in ("break", "return")
            if is_over or node.kind != "forever":
                passes.append(steps)
            if is_over:
                return jump if jump == "return" else None
            if node.kind == "do-while":
                steps.append((*node.operands[0], False))
                if not self._test(node, function, []):
                    return None


def _choices(path):
    """The steps of a path for each choice of passes, the first passes first."""
    options = [
        [[item]] if isinstance(item, tuple) else _distinct(s for p in item for s in _choices(p))
        for item in path
    ]
    return ([step for steps in choice for step in steps] for choice in product(*options))


def _distinct(paths):
    return list(dict.fromkeys(map(tuple, paths)))


def log_of(runs):
    """One test that asserts on each run in turn. Their calls are numbered from 1."""
    events = [logs.start()]
    for call, run in enumerate(runs, 1):
        events += [logs.check(call, line=call), logs.enter(call, "f0(1)", line=call)]
        events += [*run.events, logs.leave(call)]
    return b"".join([*events, logs.end()])
