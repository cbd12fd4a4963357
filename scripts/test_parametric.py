"""Compares the functions of --solve-for with those of Storm's parametric mode."""

import pytest

import bench_parametric
import plain_solver
import storm_parametric

# Its rates are quotients and squares, two of its moves lead to one state, and it can deadlock.
QUOTIENT_SOURCE = """
ALPHA = param("alpha", 1 / 2)

def list_moves(g, v):
    if g.degree(v) == 0:
        return []
    u = g.neighbors(v)[0]
    weight = g.label(v)
    return [move(ALPHA / (ALPHA + weight), {u: g.label(u) + weight}), move(1 - ALPHA), move(ALPHA * ALPHA * (v + 1))]
"""
MODELS = {
    "split weight": (bench_parametric.SPLIT_SCRIPT, "ktree:2x6"),
    "split weight on a grid": (bench_parametric.SPLIT_SCRIPT, "triangle:3"),
    "offset": (bench_parametric.OFFSET_SCRIPT, "tree:9"),
    "two speeds": (bench_parametric.TWO_SPEED_SCRIPT, "rhombus:2x4"),
    "quotients": (None, "path:4"),
}


def solve_both(tggsolve, script, graph, setting):
    ours = tggsolve.read_json(*bench_parametric.list_solver_arguments(script, graph))
    chain = storm_parametric.enumerate_chain(script, plain_solver.read_adjacency(graph))
    assert len(chain.rows) == int(ours["states"])
    return ours["probabilities"], storm_parametric.solve_chain(chain, *setting)["probabilities"]


@pytest.mark.parametrize(("script", "graph"), MODELS.values(), ids=MODELS)
def test_storm_finds_the_same_functions(tggsolve, tmp_path, script, graph):
    if script is None:
        script = tmp_path / "quotients.star"
        script.write_text(QUOTIENT_SOURCE)
    ours, storms = solve_both(tggsolve, script, graph, ("reachability", "TOPOLOGICAL"))
    assert any(len(function["denominator"]) > 2 for function in ours)
    bench_parametric.check_agreement(ours, storms)


@pytest.mark.parametrize("setting", storm_parametric.SETTINGS, ids=" ".join)
def test_each_setting_agrees_and_detects_a_wrong_coefficient(tggsolve, setting):
    ours, storms = solve_both(tggsolve, bench_parametric.OFFSET_SCRIPT, "path:5", setting)
    bench_parametric.check_agreement(ours, storms)
    ours[2]["numerator"][0] += "1"
    with pytest.raises(ValueError, match="vertex 2"):
        bench_parametric.check_agreement(ours, storms)
