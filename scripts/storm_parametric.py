"""Solves a rule script in Storm's parametric mode. As a program, it prints the functions and Storm's time as JSON.

The chain is enumerated here, by running the script's text as Python, so it owes nothing to tggsolve. Storm receives
it as a finished matrix in its own explicit format, and is timed from that file to the functions.
"""

import argparse
import json
import runpy
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import stormpy
from stormpy import datastructures, environments, io, models, numbers, transformations
from stormpy.numbers.developer import cln

import plain_solver
import storm

type StormFunction = Any
type Row = dict[int, StormFunction]

PARAMETER = stormpy.RationalFunction(
    stormpy.Polynomial(stormpy.RawPolynomial(numbers.Variable("parameter")), cln.factorization_cache)
)


def convert_number(number: Fraction | int) -> StormFunction:
    return stormpy.RationalFunction(stormpy.Polynomial(stormpy.RationalFunctionCoefficient(str(number))))


@dataclass(frozen=True)
class Rate:
    """A function of the parameter, with the operators that a script may apply to it."""

    function: StormFunction

    @classmethod
    def convert(cls, value: Self | Fraction | int) -> StormFunction:
        return convert_number(value) if isinstance(value, Fraction | int) else value.function

    def __add__(self, other: Self | Fraction | int) -> Rate:
        return Rate(self.function + self.convert(other))

    def __mul__(self, other: Self | Fraction | int) -> Rate:
        return Rate(self.function * self.convert(other))

    def __truediv__(self, other: Self | Fraction | int) -> Rate:
        return Rate(self.function / self.convert(other))

    def __rsub__(self, other: Fraction | int) -> Rate:
        return Rate(self.convert(other) - self.function)

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass
class Chain:
    """An embedded DTMC. State 0 is the initial state, and each transition leads to a greater state."""

    rows: list[Row]
    leader_states: list[int | None]  # by vertex


def enumerate_chain(path: Path, adjacency: list[list[int]]) -> Chain:
    parameter = Rate(PARAMETER)
    script = runpy.run_path(str(path), init_globals={"move": plain_solver.create_move, "param": lambda *_: parameter})
    states = [tuple((v, Fraction(1)) for v in range(len(adjacency)))]
    indexes = {states[0]: 0}
    rows = []
    for state in states:  # which grows
        g = plain_solver.SurvivingGraph(adjacency, dict(state))
        rates: Row = {}
        for v in g.labels if len(state) > 1 else ():
            for rate, labels in script["list_moves"](g, v):
                labels = g.labels | labels if len(state) > 2 else dict.fromkeys(g.labels, Fraction(1))
                successor = tuple((u, label) for u, label in labels.items() if u != v)
                if successor not in indexes:
                    indexes[successor] = len(states)
                    states.append(successor)
                rates[indexes[successor]] = rates.get(indexes[successor], convert_number(0)) + Rate.convert(rate)
        exit_rate = sum(rates.values(), convert_number(0))
        rows.append({target: rate / exit_rate for target, rate in rates.items()})
    return Chain(rows, [indexes.get(((v, Fraction(1)),)) for v in range(len(adjacency))])


def build_dtmc(rows: Sequence[Row], labels: dict[str, list[int]], rewards: Row | None = None) -> storm.Model:
    """Gives an empty row a self-loop."""
    builder = datastructures.SparseMatrixBuilder[stormpy.RationalFunction](len(rows), len(rows))
    for state, row in enumerate(rows):
        for target, value in sorted((row or {state: convert_number(1)}).items()):
            builder.add_next_value(state, target, value)
    labeling = models.StateLabeling(len(rows))
    for name, states in labels.items():
        labeling.add_label(name)
        for state in states:
            labeling.add_label_to_state(name, state)
    reward_models = {}
    if rewards is not None:
        values = [rewards.get(state, convert_number(0)) for state in range(len(rows))]
        reward_models["inflow"] = models.SparseRewardModel[stormpy.RationalFunction](values)
    components = models.SparseModelComponents[stormpy.RationalFunction](builder.build(), labeling, reward_models)
    return models.SparseDtmc[stormpy.RationalFunction](components)


def create_environment(solver_name: str) -> Any:
    environment = environments.exact()
    environment.solver().set_linear_equation_solver_type(getattr(environments.EquationSolverType, solver_name))
    return environment


def build_forward_model(chain: Chain) -> storm.Model:
    labels = {f"elected_{v}": [state] for v, state in enumerate(chain.leader_states) if state is not None}
    return build_dtmc(chain.rows, {"init": [0], **labels})


def build_transposed_model(chain: Chain) -> storm.Model:
    """One reward property of this model gives every vertex's probability, as storm.query_transposed_reward explains."""
    rows: list[Row] = [{} for _ in chain.rows]
    for source, row in enumerate(chain.rows):
        for target, probability in row.items():
            rows[target][source] = probability
    return build_dtmc(rows, {"init": [0]}, rewards=chain.rows[0])


def query_transposed(model: storm.Model, chain: Chain, environment: Any) -> list[StormFunction]:
    result = stormpy.model_checking(model, stormpy.parse_property('R=? [ F "init" ]'), environment=environment)
    return [convert_number(0) if state is None else result.get_value(state) for state in chain.leader_states]


def query_reachability(model: storm.Model, chain: Chain, environment: Any, *, minimizes: bool) -> list[StormFunction]:
    """Checks one property for each vertex, which is Storm's usual use."""

    def check_vertex(v: int) -> StormFunction:
        formula = stormpy.parse_property(f'P=? [ F "elected_{v}" ]')
        quotient = transformations.perform_bisimulation(model, [formula]) if minimizes else model
        result = stormpy.model_checking(quotient, formula, only_initial_states=True, environment=environment)
        return result.get_value(quotient.initial_states[0])

    return [convert_number(0) if state is None else check_vertex(v) for v, state in enumerate(chain.leader_states)]


QUERIES = ["transposed", "reachability", "bisimulation"]
SOLVERS = ["TOPOLOGICAL", "ACYCLIC", "EIGEN", "ELIMINATION"]
# Storm rejects its acyclic solver for a reward property.
SETTINGS = [(query, solver) for solver in SOLVERS for query in QUERIES if (query, solver) != ("transposed", "ACYCLIC")]


def solve_chain(chain: Chain, query: str, solver: str, timeout_seconds: float = 0) -> dict[str, Any]:
    """Returns each vertex's probability, and Storm's CPU times. A positive timeout ends the process with SIGPROF."""
    environment = create_environment(solver)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "chain.drn"
        io.export_to_drn(build_transposed_model(chain) if query == "transposed" else build_forward_model(chain), path)
        start = time.process_time()
        model = stormpy.build_model_from_drn[stormpy.RationalFunction](path)
    load_seconds = time.process_time() - start
    signal.setitimer(signal.ITIMER_PROF, timeout_seconds)
    if query == "transposed":
        functions = query_transposed(model, chain, environment)
    else:
        functions = query_reachability(model, chain, environment, minimizes=query == "bisimulation")
    signal.setitimer(signal.ITIMER_PROF, 0)
    seconds = {"cpu_seconds": time.process_time() - start, "load_seconds": load_seconds}
    return {**seconds, "probabilities": [convert_function(function) for function in functions]}


def list_coefficients(polynomial: Any) -> list[str]:
    """Returns the rational coefficients of one of Storm's factorized polynomials, from the constant term up."""
    if polynomial.is_constant():
        return [str(polynomial.constant_part())]
    expanded = polynomial.polynomial()
    coefficients = [Fraction()] * (expanded.total_degree + 1)
    for term in expanded:
        coefficients[term.tdeg] = Fraction(str(term.coeff))
    return [str(coefficient) for coefficient in coefficients]


def convert_function(function: StormFunction) -> dict[str, list[str]]:
    return {"numerator": list_coefficients(function.numerator), "denominator": list_coefficients(function.denominator)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("graph")
    parser.add_argument("query", choices=QUERIES)
    parser.add_argument("solver", choices=SOLVERS)
    parser.add_argument("--timeout", type=float, default=0, help="the CPU seconds after which SIGPROF ends the queries")
    arguments = parser.parse_args()
    sys.set_int_max_str_digits(0)
    chain = enumerate_chain(arguments.script, plain_solver.read_adjacency(arguments.graph))
    print(json.dumps(solve_chain(chain, arguments.query, arguments.solver, arguments.timeout)))


if __name__ == "__main__":
    main()
