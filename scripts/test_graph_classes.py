"""Solves graphs that nauty and networkx generate."""

import subprocess
from fractions import Fraction

import networkx
import pytest

import plain_solver

# By vertex count: the connected chordal graphs, and the k-trees among them, up to isomorphism.
CHORDAL_AND_K_TREE_COUNTS = {2: (1, 1), 3: (2, 2), 4: (5, 4), 5: (15, 7), 6: (58, 15), 7: (272, 32)}
EXIT_CLAIM_FAILS = 1
SIMPLICIAL_CENSUS = ["census", "--graphs", "-", "--rules", "simplicial"]


def generate_graph6(*arguments):
    return subprocess.check_output(["nauty-geng", "-q", *map(str, arguments)], text=True)


def format_graph6(graph):
    return networkx.to_graph6_bytes(graph).decode()


def is_k_tree(graph):
    """A connected chordal graph of treewidth k is a k-tree if it has the most edges possible."""
    k = networkx.chordal_graph_treewidth(graph)
    return graph.number_of_edges() == k * len(graph) - k * (k + 1) // 2


@pytest.mark.parametrize(("size", "counts"), CHORDAL_AND_K_TREE_COUNTS.items())
def test_census_counts_chordal_graphs(tggsolve, size, counts):
    graph_count, uniform_count = counts
    status = 0 if graph_count == uniform_count else EXIT_CLAIM_FAILS
    census = tggsolve.read_json(*SIMPLICIAL_CENSUS, stdin=generate_graph6("-cT", size), expected_status=status)
    [summary] = census["sizes"]
    assert (summary["size"], summary["graphs"], summary["non_uniform"]) == (
        size,
        graph_count,
        graph_count - uniform_count,
    )


def test_simplicial_is_uniform_on_exactly_the_k_trees(tggsolve):
    graphs = [networkx.from_graph6_bytes(line.encode()) for line in generate_graph6("-cT", 8).split()]
    k_trees = "".join(format_graph6(graph) for graph in graphs if is_k_tree(graph))
    others = "".join(format_graph6(graph) for graph in graphs if not is_k_tree(graph))
    [summary] = tggsolve.read_json(*SIMPLICIAL_CENSUS, stdin=k_trees)["sizes"]
    assert (summary["graphs"], summary["non_uniform"]) == (k_trees.count("\n"), 0)
    [summary] = tggsolve.read_json(*SIMPLICIAL_CENSUS, stdin=others, expected_status=EXIT_CLAIM_FAILS)["sizes"]
    assert summary["graphs"] == summary["non_uniform"] == others.count("\n")


def test_chordal_is_uniform_on_every_chordal_graph(tggsolve):
    [summary] = tggsolve.read_json("census", "--graphs", "-", stdin=generate_graph6("-cT", 8))["sizes"]
    assert (summary["graphs"], summary["non_uniform"]) == (1614, 0)


@pytest.mark.parametrize("name", plain_solver.CASES)
def test_example_scripts_give_the_same_fractions_in_python(name):
    graph = "tree:9" if name == "leaf.star" else "ktree:2x7"
    _, expected = plain_solver.read_result(graph, plain_solver.SCRIPTS / name)
    assert plain_solver.solve_script(plain_solver.SCRIPTS / name, plain_solver.read_adjacency(graph)) == expected


def test_shards_of_a_stream_merge_to_the_whole_census(tggsolve):
    stream = generate_graph6("-cT", 7)
    for shard in 1, 2, 3:
        tggsolve.read_output(*SIMPLICIAL_CENSUS, "--shard", f"{shard}/3", "-o", f"{shard}.json", stdin=stream)
    merged = tggsolve.read_json("census", "merge", "3.json", "1.json", "2.json", expected_status=EXIT_CLAIM_FAILS)
    assert merged == tggsolve.read_json(*SIMPLICIAL_CENSUS, stdin=stream, expected_status=EXIT_CLAIM_FAILS)


def test_only_chordal_graphs_are_accepted(tggsolve):
    lines = generate_graph6("-c", 5).split()
    assert len(lines) == 21
    for line in lines:
        process = tggsolve.run_process("exact", "-", "--input-format", "graph6", stdin=line)
        is_chordal = networkx.is_chordal(networkx.from_graph6_bytes(line.encode()))
        assert (process.returncode == 0) == is_chordal, line
        assert is_chordal or "chordless cycle" in process.stderr, line


@pytest.mark.parametrize(
    ("graph", "flags", "rules"),
    [
        (networkx.random_labeled_tree(300, seed=1), [], "leaf"),
        (networkx.balanced_tree(3, 3), [], "leaf"),
        (networkx.complete_graph(6), [], "chordal"),
        (networkx.dorogovtsev_goltsev_mendes_graph(2), [], "chordal"),
        (networkx.grid_2d_graph(4, 5), ["--lattice", "square"], "polyominoid"),
        (networkx.triangular_lattice_graph(3, 5), ["--coords", "offset"], "completed"),
    ],
    ids=["random tree", "balanced tree", "clique", "2-tree", "square lattice", "triangular lattice"],
)
def test_election_is_uniform_on_networkx_generators(tggsolve, graph, flags, rules):
    networkx.write_edgelist(graph, tggsolve.directory / "graph.edgelist")
    result = tggsolve.read_json("exact", "graph.edgelist", *flags)
    assert (result["rules"], result["vertices"], result["edges"]) == (rules, len(graph), graph.number_of_edges())
    assert {Fraction(vertex["probability"]) for vertex in result["probabilities"]} == {Fraction(1, len(graph))}
