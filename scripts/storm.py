"""Solves an exported model with Storm. As a program, it prints the probabilities and its own times as JSON."""

import argparse
import bisect
import itertools
import json
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import stormpy
from stormpy import analysis, developer, environments, models, transformations
from stormpy.datastructures import BitVector

# Storm warns about every CTMC in PRISM's syntax.
developer.set_log_level(developer.LogLevel.ERR)

type Model = Any
# A query returns, for each of the given absorbing states, the probability of reaching it.
type Query = Callable[[Model, Sequence[int]], list[Any]]


def parse_program(path: Path) -> Any:
    return stormpy.parse_prism_program(str(path), prism_compatibility=True)


def build_model(program: Any, *, is_exact: bool, with_rewards: bool = False) -> Model:
    options = stormpy.BuilderOptions()
    options.set_build_all_labels(True)
    options.set_build_all_reward_models(with_rewards)
    return stormpy.build_model[stormpy.Rational if is_exact else float](program, options=options)


def check_property(model: Model, storm_property: Any) -> Fraction:
    """Returns the value of storm_property in the initial state."""
    result = stormpy.model_checking(model, storm_property, only_initial_states=True)
    return Fraction(str(result.get_value(model.initial_states[0])))


def create_environment(model: Model, solver_name: str) -> Any:
    environment = environments.exact() if model.is_exact else stormpy.Environment()
    environment.solver().set_linear_equation_solver_type(getattr(environments.EquationSolverType, solver_name))
    return environment


def query_steady_state(model: Model, targets: Sequence[int]) -> list[Any]:
    """Spends O(states) on each strongly connected component, so it is quadratic, but has the least overhead."""
    environment = create_environment(model, "TOPOLOGICAL" if model.is_exact else "NATIVE")
    algorithm = environments.SteadyStateDistributionAlgorithm.EXPECTED_VISITING_TIMES
    environment.modelchecker().steady_state_distribution_algorithm = algorithm
    distribution = analysis.compute_steady_state_distribution(model, environment=environment)
    return [distribution.get_value(state) for state in targets]


def query_forward_reachability(model: Model, targets: Sequence[int]) -> list[Any]:
    """Solves for every state's visit probability in linear time. Storm has this query only in floating point."""
    formula = stormpy.parse_property('P=? [ F "deadlock" ]').get_raw_formula()
    visit_probabilities = developer.compute_all_until_probabilities(
        create_environment(model, "TOPOLOGICAL"),
        developer.CheckTask[float](formula),
        model,
        BitVector(model.nr_states, False),
        model.labeling.get_states("deadlock"),
    )
    return [visit_probabilities[state] for state in targets]


def query_transposed_reward(model: Model, targets: Sequence[int]) -> list[Any]:
    """Solves for every state's visit probability exactly, in linear time.

    With P the embedded DTMC and i the initial state, the visit probabilities satisfy
    x(s) = P(i, s) + sum over r != i of P(r, s) x(r). That is the equation of the expected
    reward until i in the transposed chain, with the reward P(i, s) in state s.
    """
    rational = stormpy.Rational
    initial_state = model.initial_states[0]
    is_absorbing = model.labeling.get_states("deadlock")
    absorbing_states = list(is_absorbing)
    if is_absorbing.get(initial_state):
        return [rational(1) for _ in targets]

    # Absorbing states have self-loops, so the system omits them and renumbers the others.
    def get_row_index(state: int) -> int:
        return state - bisect.bisect_left(absorbing_states, state)

    def list_row(matrix: Any, state: int) -> list[tuple[int, Any]]:
        return [(entry.column, rational(str(entry.value))) for entry in matrix.get_row(state) if entry.column != state]

    embedded, _ = transformations.transform_to_discrete_time_model(model, [])
    successors = list_row(embedded.transition_matrix, initial_state)
    matrix = embedded.backward_transition_matrix
    predecessors_by_target = [list_row(matrix, state) for state in targets]
    matrix = matrix.get_submatrix(False, ~is_absorbing, ~is_absorbing)
    del embedded  # to lower Storm's peak memory

    rewards = [rational(0)] * matrix.nr_rows
    for state, probability in successors:
        if not is_absorbing.get(state):
            rewards[get_row_index(state)] = probability
    labeling = models.StateLabeling(matrix.nr_rows)
    labeling.add_label("init")
    labeling.add_label_to_state("init", get_row_index(initial_state))
    reward_models = {"inflow": models.SparseRewardModel[rational](rewards)}
    transposed = models.SparseDtmc[rational](models.SparseModelComponents[rational](matrix, labeling, reward_models))
    result = stormpy.model_checking(
        transposed, stormpy.parse_property('R=? [ F "init" ]'), environment=create_environment(model, "TOPOLOGICAL")
    )

    def get_visit_probability(state: int) -> Any:
        return rational(1) if state == initial_state else result.get_value(get_row_index(state))

    return [
        sum((probability * get_visit_probability(state) for state, probability in predecessors), rational(0))
        for predecessors in predecessors_by_target
    ]


def create_transient_query(time_point: float) -> Query:
    """Returns the query for the distribution at time_point, which has an absolute precision of 1e-6."""

    def query_transient(model: Model, targets: Sequence[int]) -> list[Any]:
        distribution = developer.compute_all_transient_probabilities(
            stormpy.Environment(),
            model.transition_matrix,
            model.initial_states_as_bitvector,
            BitVector(model.nr_states, True),
            BitVector(model.nr_states, False),
            model.exit_rates,
            time_point,
        )
        return [distribution[state] for state in targets]

    return query_transient


def compute_probabilities(model: Model, vertex_count: int, query: Query) -> list[Fraction]:
    """Returns the probability that each vertex is elected."""
    states_by_vertex = [list(model.labeling.get_states(f"elected_{vertex}")) for vertex in range(vertex_count)]
    targets = list(itertools.chain.from_iterable(states_by_vertex))
    value_by_state = dict(zip(targets, query(model, targets), strict=True))
    return [sum((Fraction(str(value_by_state[state])) for state in states), Fraction()) for states in states_by_vertex]


QUERIES: dict[str, Query] = {
    "steady-state": query_steady_state,
    "forward": query_forward_reachability,
    "transposed": query_transposed_reward,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("vertex_count", type=int)
    parser.add_argument("mode", choices=["float", "exact"])
    parser.add_argument("query", choices=[*QUERIES, "transient"])
    parser.add_argument("--at", type=float, default=1, help="the time point of the transient query")
    arguments = parser.parse_args()
    query = QUERIES.get(arguments.query) or create_transient_query(arguments.at)
    cpu_start = time.process_time()
    wall_start = time.perf_counter()
    model = build_model(parse_program(arguments.model), is_exact=arguments.mode == "exact")
    build_seconds = time.process_time() - cpu_start
    probabilities = compute_probabilities(model, arguments.vertex_count, query)
    result = {
        "build_seconds": build_seconds,
        "cpu_seconds": time.process_time() - cpu_start,
        "wall_seconds": time.perf_counter() - wall_start,
        "probabilities": [str(probability) for probability in probabilities],
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
