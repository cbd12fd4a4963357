"""Times tggsolve and Storm on the same chains, checks that they agree, and prints a Markdown table."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

STORM_PRECISION = Fraction(1, 10**6)  # its default in floating point, which is absolute
LINEAR_QUERY_BY_MODE = {"float": "forward", "exact": "transposed"}
# The quadratic steady-state query can win below about 100,000 states, so it is tried up to this size.
MAX_STATES_FOR_STEADY_STATE = 200_000
# Our runs are far shorter and noisier than Storm's, so each round repeats them.
OUR_RUNS_PER_ROUND = 5
CERTIFIED_DIGITS = 8
TIMEOUT_EXIT_STATUS = 124  # of timeout(1)


@dataclass(frozen=True)
class Case:
    graph: str
    rules: str | None = None
    rate: str | None = None

    def list_arguments(self) -> list[str]:
        rules = ["--rules", self.rules] if self.rules else []
        rate = ["--rate", self.rate] if self.rate else []
        return [self.graph, *rules, *rate]


LARGE_CASES = [
    Case("rhombus:6x7"),
    Case("rhombus:6x7", rate="constant"),
    Case("triangle:12", rules="printed"),
]
DEFAULT_CASES = [Case("triangle:7"), *LARGE_CASES]


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    probabilities: tuple[Fraction, ...] = ()
    build_seconds: float = 0  # the part of Storm's CPU time that builds the model

    def format_cells(self) -> list[str]:
        return [format_seconds(self.cpu_seconds), format_seconds(self.wall_seconds), f"{self.peak_megabytes:,.0f} MB"]


def format_seconds(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:.0f} s"


def format_ratio(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 10 else f"{ratio:,.0f}×"


def get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_command(command: list[str], timeout_seconds: int) -> tuple[str, Measurement]:
    """Returns the output and the cost of command. Exits after timeout_seconds."""
    with tempfile.NamedTemporaryFile("r") as peak_file:
        # A direct child would inherit this process's peak resident size, so GNU time measures it.
        wrapper = ["timeout", str(timeout_seconds), "time", "--format=%M", f"--output={peak_file.name}"]
        cpu_start = get_child_cpu_seconds()
        wall_start = time.perf_counter()
        process = subprocess.run([*wrapper, *command], stdout=subprocess.PIPE, text=True, check=False)
        wall_seconds = time.perf_counter() - wall_start
        cpu_seconds = get_child_cpu_seconds() - cpu_start
        if process.returncode == TIMEOUT_EXIT_STATUS:
            sys.exit(f"{' '.join(command)}: no answer in {timeout_seconds} s")
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)}: exit status {process.returncode}")
        return process.stdout, Measurement(cpu_seconds, wall_seconds, int(peak_file.read()) * 1024 / 1e6)


def compute_median(runs: list[Measurement]) -> Measurement:
    return Measurement(
        cpu_seconds=statistics.median(run.cpu_seconds for run in runs),
        wall_seconds=statistics.median(run.wall_seconds for run in runs),
        peak_megabytes=statistics.median(run.peak_megabytes for run in runs),
        probabilities=runs[0].probabilities,
        build_seconds=statistics.median(run.build_seconds for run in runs),
    )


def list_solver_arguments(case: Case, options: argparse.Namespace) -> dict[str, list[str]]:
    """Returns our commands by name. The first is the headline. A table finds every probability, and no moments."""
    if options.at is not None:
        method = ["--method", options.method] if options.method else []
        tolerance = ["--tolerance", str(float(STORM_PRECISION))] if options.method != "exact" else []
        return {"transient": ["transient", *case.list_arguments(), "--at", options.at, *method, *tolerance]}
    exact = ["exact", *case.list_arguments()]
    table = ["table", *case.list_arguments(), "--columns", "least,greatest"]
    digits = ["--digits", str(CERTIFIED_DIGITS)]
    return {
        "`exact`": exact,
        "`exact --format json`": [*exact, "--format", "json"],
        f"`exact {' '.join(digits)}`": exact + digits,
        "fractions without moments": table,
        "decimals without moments": table + digits,
    }


def measure_tggsolve(solver_arguments: list[str], options: argparse.Namespace) -> Measurement:
    return measure_command(["tggsolve", *solver_arguments, "--engine", options.engine], options.timeout)[1]


def read_probabilities(solver_arguments: list[str], options: argparse.Namespace) -> tuple[Fraction, ...]:
    """Runs one of our commands again, untimed, for its answers in JSON."""
    command = ["tggsolve", *solver_arguments, "--engine", options.engine, "--format", "json"]
    result = json.loads(measure_command(command, options.timeout)[0])
    vertices = result["probabilities"] if options.at is None else result["points"][0]["elected"]
    return tuple(Fraction(vertex["probability"]) for vertex in vertices)


def measure_storm(storm_arguments: list[str], options: argparse.Namespace) -> Measurement:
    """Times Storm from the model's text to the answers, which excludes Python's start-up."""
    command = [sys.executable, str(Path(__file__).with_name("storm.py")), *storm_arguments]
    output, run = measure_command(command, options.timeout)
    result = json.loads(output)
    probabilities = tuple(map(Fraction, result["probabilities"]))
    seconds = result["cpu_seconds"], result["wall_seconds"]
    return Measurement(*seconds, run.peak_megabytes, probabilities, result["build_seconds"])


def list_queries(mode: str, state_count: int, options: argparse.Namespace) -> list[str]:
    if options.at is not None:
        return ["transient"]
    if state_count <= MAX_STATES_FOR_STEADY_STATE:
        return [LINEAR_QUERY_BY_MODE[mode], "steady-state"]
    return [LINEAR_QUERY_BY_MODE[mode]]


def check_agreement(ours: tuple[Fraction, ...], storms: Measurement, tolerance: Fraction) -> None:
    for vertex, (actual, expected) in enumerate(zip(ours, storms.probabilities, strict=True)):
        if abs(actual - expected) > tolerance:
            raise ValueError(f"vertex {vertex}: tggsolve gives {actual}, and Storm gives {expected}")


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def benchmark_case(case: Case, model_path: Path, options: argparse.Namespace) -> None:
    with model_path.open("w") as model_file:
        subprocess.run(["tggsolve", "export", *case.list_arguments(), "--to", "prism"], stdout=model_file, check=True)
    count_command = ["tggsolve", "states", *case.list_arguments(), "--count", "--format", "json"]
    state_count = int(json.loads(subprocess.check_output(count_command))["states"])
    arguments_by_name = list_solver_arguments(case, options)
    reference = read_probabilities(next(iter(arguments_by_name.values())), options)
    our_runs: dict[str, list[Measurement]] = defaultdict(list)
    storm_runs: dict[tuple[str, str], list[Measurement]] = defaultdict(list)
    for _ in range(options.runs):
        for name, arguments in arguments_by_name.items():
            our_runs[name] += [measure_tggsolve(arguments, options) for _ in range(OUR_RUNS_PER_ROUND)]
        for mode in options.modes:
            for query in list_queries(mode, state_count, options):
                arguments = [str(model_path), str(len(reference)), mode, query, f"--at={options.at or 1}"]
                run = measure_storm(arguments, options)
                check_agreement(reference, run, STORM_PRECISION if mode == "float" else Fraction())
                storm_runs[mode, query].append(run)
    model = [f"`{' '.join(case.list_arguments())}`", f"{state_count:,}"]
    fastest = []
    for mode in options.modes:
        medians = {query: compute_median(runs) for (run_mode, query), runs in storm_runs.items() if run_mode == mode}
        query, storms = min(medians.items(), key=lambda item: item[1].cpu_seconds)
        fastest.append(storms)
        solver = f"Storm, {mode}, {query}; {storms.build_seconds / storms.cpu_seconds:.0%} builds the model"
        print_row([*model, solver, *storms.format_cells(), *[""] * len(options.modes)])
    for name, runs in our_runs.items():
        ours = compute_median(runs)
        ratios = [format_ratio(storms.cpu_seconds / ours.cpu_seconds) for storms in fastest]
        print_row([*model, name, *ours.format_cells(), *ratios])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/peers bench", description=__doc__)
    default_cases = "; ".join(" ".join(case.list_arguments()) for case in DEFAULT_CASES)
    parser.add_argument("graphs", nargs="*", metavar="GRAPH", help=f"a shape or a file (default: {default_cases})")
    parser.add_argument("--large", action="store_true", help="only the three large default models")
    parser.add_argument("--rules", help="the rule set for each GRAPH")
    parser.add_argument("--rate", choices=["weight", "constant"], help="the rate law for each GRAPH")
    parser.add_argument("--engine", choices=["states", "tree", "auto"], default="states", help="(default: states)")
    parser.add_argument("--mode", dest="modes", action="append", choices=LINEAR_QUERY_BY_MODE, help="(default: both)")
    parser.add_argument("--at", metavar="TIME", help="compare the transient distribution at this decimal time instead")
    parser.add_argument("--method", choices=["ode", "exact"], help="the method of tggsolve transient")
    parser.add_argument("--runs", type=int, default=3, help="the number of interleaved rounds (default: 3)")
    parser.add_argument("--timeout", type=int, default=600, metavar="SECONDS", help="for one run (default: 600)")
    options = parser.parse_args()
    if not options.graphs and (options.rules or options.rate):
        parser.error("--rules and --rate need a GRAPH")
    if options.graphs and options.large:
        parser.error("--large excludes a GRAPH")
    if options.runs < 1 or options.timeout < 1:
        parser.error("--runs and --timeout must be positive")
    if options.at is None and options.method:
        parser.error("--method needs --at")
    if options.at is not None and "exact" in (options.modes or []):
        parser.error("--at excludes --mode exact")
    options.modes = options.modes or (list(LINEAR_QUERY_BY_MODE) if options.at is None else ["float"])
    return options


def main() -> None:
    options = parse_options()
    cases = [Case(graph, options.rules, options.rate) for graph in options.graphs]
    cases = cases or (LARGE_CASES if options.large else DEFAULT_CASES)
    print(
        f"tggsolve runs with `--engine {options.engine}`. Figures are medians over {options.runs} interleaved rounds.\n"
        "Storm's are for its fastest query, without Python's start-up time. Memory is peak resident size.\n"
    )
    ratios = [f"Storm's {mode} CPU over ours" for mode in options.modes]
    print_row(["model", "states", "solver", "CPU", "wall", "memory", *ratios])
    print_row(["---", "--:", "---", *["--:"] * (3 + len(ratios))])
    with tempfile.TemporaryDirectory() as directory:
        for case in cases:
            benchmark_case(case, Path(directory) / "model.prism", options)


if __name__ == "__main__":
    main()
