"""Loads each kind of export in the tool that it is meant for, and compares that tool's answers with ours."""

import re
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy
import pytest
import scipy
import stormpy

import bench
import storm

EXAMPLES = Path(__file__).parent.parent / "examples"
SPECIAL_FILE_NAME = 'a_b%&#" \\.txt'
FILES = {
    "partial.txt": "0 0 1 0\n1 0 0 1\n0 0 0 1\n0 1 1 1\n1 1 0 2\n0 1 0 2\n",
    SPECIAL_FILE_NAME: "0 0\n1 0\n0 1\n",
    "weights.csv": "x,y,weight\n0,0,3\n1,0,1\n0,1,12\n1,1,2\n",
    "chordal.csv": 'source,target\na,b\nb,c\nc,a\nc,Erdős\nErdős,"say ""e"""\nc,"say ""e"""\na,f\n',
    # These rules depend on vertices at distance 2, remove non-leaves, and can deadlock.
    "general.toml": """rules = [
        { name = "a", neighbours = ["E"], to = "E" },
        { name = "b", neighbours = ["NW"], to = "NW" },
        { name = "c", neighbours = ["E", "NE"], forbids = ["E-NE"], to = "NE" },
        { name = "d", neighbours = ["E", "NE"], requires = ["E-NE"], to = "E" },
        { name = "e", neighbours = ["SW", "SE"], to = "SW" },
        { name = "f", neighbours = ["W", "NW"], to = "W" },
        { name = "g", neighbours = ["W", "SW", "SE"], to = "W" },
    ]""",
}
MODELS = {
    "counterexample": [EXAMPLES / "five.txt", "--rules", "printed"],
    "completed": [EXAMPLES / "five.txt"],
    "picture": [EXAMPLES / "grid.txt"],
    "rule file": [EXAMPLES / "grid.txt", "--rules", EXAMPLES / "rules.toml"],
    "constant rate": ["hexagon:3", "--rules", "printed", "--rate", "constant"],
    "offset coordinates": ["random:14", "--rate", "constant", "--coords", "offset"],
    "general rules": ["triangle:3", "--rules", "general.toml"],
    "radius1": ["triangle:4", "--rules", "radius1", "--rate", "constant"],
    "not induced": ["partial.txt"],
    "special file name": [SPECIAL_FILE_NAME],
    "one vertex": ["path:1"],
    "initial weights": ["weights.csv"],
    "tree": ["tree:9", "--rate", "constant"],
    "star": ["star:11"],
    "polyominoid": ["rectangle:3x3"],
    "weighted polyominoid": ["weights.csv", "--lattice", "square"],
    "k-tree": ["ktree:3x7"],
    "simplicial": ["chordal.csv", "--rules", "simplicial"],
    "chordal": ["chordal.csv"],
    "chordal at a constant rate": ["ktree:3x7", "--rate", "constant"],
    "script": ["complete:4", "--rules", EXAMPLES / "scripts" / "random-receiver.star"],
    "rates beyond words": ["ktree:3x7", "--rules", EXAMPLES / "scripts" / "split-weight.star"],
    "rate in the weight": ["triangle:3", "--rate", "min(weight, 3) + 1 / 3"],
    "rate in the degree": ["triangle:3", "--rate", "weight / degree"],
}
for_each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS.keys())


@pytest.fixture(autouse=True)
def write_files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def list_probabilities(result):
    return [Fraction(vertex["probability"]) for vertex in result["probabilities"]]


def check_exported_properties(tggsolve, model):
    """Returns Storm's state count, and its exact values of the exported properties."""
    tggsolve.read_output("export", *model, "-o", "model.prism")
    program = storm.parse_program(tggsolve.directory / "model.prism")
    chain = storm.build_model(program, is_exact=True, with_rewards=True)
    properties = stormpy.parse_properties((tggsolve.directory / "model.props").read_text(), program)
    return chain.nr_states, [storm.check_property(chain, storm_property) for storm_property in properties]


@for_each_model
@pytest.mark.parametrize("flags", [[], ["--literal"]], ids=["compact", "literal"])
def test_storm_gives_the_same_fractions(tggsolve, model, flags):
    result = tggsolve.read_json("exact", *model, "--engine", "states")
    expected = [*list_probabilities(result), Fraction(result["duration"]["mean"])]
    assert check_exported_properties(tggsolve, model + flags) == (int(result["states"]), expected)


def test_storm_confirms_the_counterexample(tggsolve):
    _, values = check_exported_properties(tggsolve, MODELS["counterexample"])
    assert values[:5] == [Fraction(numerator, 10) for numerator in (0, 1, 4, 2, 3)]


@for_each_model
def test_benchmark_queries_give_the_same_probabilities(tggsolve, model):
    expected = list_probabilities(tggsolve.read_json("exact", *model))
    tggsolve.read_output("export", *model, "-o", "model.prism")
    path = tggsolve.directory / "model.prism"
    for mode, linear_query in bench.LINEAR_QUERY_BY_MODE.items():
        chain = storm.build_model(storm.parse_program(path), is_exact=mode == "exact")
        for query in linear_query, "steady-state":
            actual = storm.compute_probabilities(chain, len(expected), storm.QUERIES[query])
            assert actual == (expected if mode == "exact" else pytest.approx(expected, abs=1e-6)), query


def test_benchmark_rejects_a_disagreement():
    ours = (Fraction(1, 3),)
    rounded = bench.Measurement(1, 1, 1, (Fraction("0.3333333"),))
    bench.check_agreement(ours, rounded, bench.STORM_PRECISION)
    with pytest.raises(ValueError, match="vertex 0: tggsolve gives 1/3"):
        bench.check_agreement(ours, rounded, Fraction())


def format_vertex(vertex):
    """Returns a vertex of a JSON result as a Matrix Market comment has it."""
    if "name" not in vertex:
        return f"{vertex['x']} {vertex['y']}"
    return '"' + vertex["name"].encode("unicode_escape").decode().replace('"', r"\"") + '"'


@for_each_model
def test_scipy_gives_the_same_transient_distribution(tggsolve, model):
    path = tggsolve.directory / "model.mtx"
    tggsolve.read_output("export", *model, "-o", path)
    generator = scipy.sparse.csr_array(scipy.io.mmread(path, spmatrix=False), dtype=float)
    is_rounded = "coordinate real" in path.read_text()
    numpy.testing.assert_allclose(generator.sum(axis=1), 0, atol=1e-13 if is_rounded else 0)
    distribution = scipy.sparse.linalg.expm_multiply(generator.T, numpy.eye(1, generator.shape[0])[0])
    leader_states = re.findall(r"^% elected (.+) (\d+)$", path.read_text(), re.MULTILINE)
    for vertex in tggsolve.read_json("transient", *model, "--at", "1")["points"][0]["elected"]:
        actual = sum(distribution[int(state) - 1] for label, state in leader_states if label == format_vertex(vertex))
        assert actual == pytest.approx(float(vertex["probability"]), abs=1e-10)


@for_each_model
def test_graphviz_finds_every_state_and_transition(tggsolve, model):
    max_states_for_layout = 200
    path = tggsolve.directory / "model.dot"
    tggsolve.read_output("export", *model, "-o", path)
    expected = tggsolve.read_json("states", *model, "--count")
    counts = subprocess.check_output(["gc", "-ne", path], text=True).split()[:2]
    assert counts == [expected["states"], expected["transitions"]]
    if int(expected["states"]) < max_states_for_layout:
        assert "</svg>" in subprocess.check_output(["dot", "-Tsvg", path], text=True)
