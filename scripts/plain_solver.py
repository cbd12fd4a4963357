"""Solves a rule script as a researcher would in Python, with a dictionary of states and fractions.

It runs the script's text as Python, which suits a script that divides only labels. As a program, it times
tggsolve and itself on the example scripts, checks that they agree, and prints a Markdown table.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import bench

SCRIPTS = Path(__file__).parent.parent / "examples" / "scripts"
CASES = {
    "leaf.star": "tree:33",
    "chordal.star": "ktree:2x28",
    "random-receiver.star": "rhombus:3x4",
    "split-weight.star": "ktree:2x24",
    "lightest.star": "rhombus:4x4",
}

type Labels = dict[int, Fraction]


@dataclass
class SurvivingGraph:
    """The parameter g of a script."""

    adjacency: list[list[int]]
    labels: Labels

    def label(self, v: int) -> Fraction:
        return self.labels[v]

    def neighbors(self, v: int) -> list[int]:
        return [u for u in self.adjacency[v] if u in self.labels]

    def degree(self, v: int) -> int:
        return len(self.neighbors(v))

    def survivors(self) -> list[int]:
        return list(self.labels)

    def is_alive(self, v: int) -> bool:
        return v in self.labels

    def initial_neighbors(self, v: int) -> list[int]:
        return self.adjacency[v]

    def has_edge(self, u: int, v: int) -> bool:
        return v in self.adjacency[u]

    def is_simplicial(self, v: int) -> bool:
        return all(self.has_edge(a, b) for a, b in combinations(self.neighbors(v), 2))

    def is_cut_vertex(self, v: int) -> bool:
        neighbors = self.neighbors(v)
        stack = neighbors[:1]
        reached = {v, *stack}
        while stack:
            for u in self.adjacency[stack.pop()]:
                if u in self.labels and u not in reached:
                    reached.add(u)
                    stack.append(u)
        return not reached.issuperset(neighbors)


def create_move(
    rate: Fraction, labels: dict[int, Fraction | int] | None = None, name: str = ""
) -> tuple[Fraction, Labels]:
    return rate, {u: label if isinstance(label, Fraction) else Fraction(label) for u, label in (labels or {}).items()}


def solve_script(path: Path, adjacency: list[list[int]]) -> list[Fraction]:
    """Returns the probability that each vertex is elected."""
    script = runpy.run_path(str(path), init_globals={"move": create_move})
    initial = SurvivingGraph(adjacency, dict.fromkeys(range(len(adjacency)), Fraction(1)))
    get_initial_label = script.get("get_initial_label", SurvivingGraph.label)
    layer = {tuple((v, Fraction(get_initial_label(initial, v))) for v in initial.labels): Fraction(1)}
    for _ in adjacency[1:]:
        next_layer: dict[tuple[tuple[int, Fraction], ...], Fraction] = defaultdict(Fraction)
        for state, probability in layer.items():
            g = SurvivingGraph(adjacency, dict(state))
            moves = [(v, rate, labels) for v in g.labels for rate, labels in script["list_moves"](g, v)]
            sojourn_time = probability / (sum(rate for _, rate, _ in moves) or 1)
            for v, rate, labels in moves:
                successor = g.labels | labels
                del successor[v]
                next_layer[tuple(successor.items())] += sojourn_time * rate
        layer = next_layer
    probabilities = [Fraction()] * len(adjacency)
    for [(leader, _)], probability in layer.items():
        probabilities[leader] += probability
    return probabilities


def read_adjacency(graph: str) -> list[list[int]]:
    """Returns the graph of a tggsolve argument, which it lists through a script's own numbering."""
    lister = "def get_initial_label(g, v):\n  print(g.neighbors(v))\n  return 1\ndef list_moves(g, v):\n  return []\n"
    with tempfile.NamedTemporaryFile("w", suffix=".star") as file:
        file.write(lister)
        file.flush()
        command = ["tggsolve", "states", graph, "--count", "--workers", "1", "--rules", file.name]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return [json.loads(line) for line in lines if line.startswith("[")]


def read_result(graph: str, path: Path) -> tuple[str, list[Fraction]]:
    """Returns tggsolve's state count and probabilities."""
    result = json.loads(subprocess.check_output(["tggsolve", "exact", graph, "--rules", path, "--format", "json"]))
    return result["states"], [Fraction(vertex["probability"]) for vertex in result["probabilities"]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/peers bench-scripts", description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the number of interleaved rounds (default: 3)")
    round_count = parser.parse_args().runs
    sys.set_int_max_str_digits(0)
    bench.print_row(["script", "graph", "states", "tggsolve", "Python", "CPU ratio"])
    bench.print_row(["---", "---", *["--:"] * 4])
    for name, graph in CASES.items():
        adjacency = read_adjacency(graph)
        state_count, expected = read_result(graph, SCRIPTS / name)
        command = ["tggsolve", "table", graph, "--rules", str(SCRIPTS / name), "--columns", "least", "--format", "json"]
        our_seconds, plain_seconds = [], []
        for _ in range(round_count):
            our_seconds.append(bench.measure_command(command, timeout_seconds=600)[1].cpu_seconds)
            start = time.process_time()
            if solve_script(SCRIPTS / name, adjacency) != expected:
                sys.exit(f"{name} on {graph}: the probabilities differ")
            plain_seconds.append(time.process_time() - start)
        ours, plain = statistics.median(our_seconds), statistics.median(plain_seconds)
        cells = [bench.format_seconds(ours), bench.format_seconds(plain), bench.format_ratio(plain / ours)]
        bench.print_row([f"`{name}`", f"`{graph}`", f"{int(state_count):,}", *cells])


if __name__ == "__main__":
    main()
