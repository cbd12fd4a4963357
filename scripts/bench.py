"""Times tggsolve and Storm on the same chains, checks that they agree, and prints a Markdown table."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

STORM_PRECISION = Fraction(1, 10**6)  # its default in floating point, which is absolute
LINEAR_QUERY_BY_MODE = {"float": "forward", "exact": "transposed"}
# The quadratic steady-state query can win below about 100,000 states, so it is tried up to this size.
MAX_STATES_FOR_STEADY_STATE = 200_000
# A Storm query of less wall time is repeated as often as ours.
MAX_SECONDS_FOR_REPEATS = 3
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


DEFAULT_CASES = [
    Case("triangle:7"),
    Case("rhombus:6x7"),
    Case("rhombus:6x7", rate="constant"),
    Case("triangle:12", rules="printed"),
    Case("triangle:10"),
]


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    probabilities: tuple[Fraction, ...] = ()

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
    """Returns the output and the cost of command. Raises TimeoutError after timeout_seconds."""
    with tempfile.NamedTemporaryFile("r") as peak_file:
        # A direct child would inherit this process's peak resident size, so GNU time measures it.
        wrapper = ["timeout", str(timeout_seconds), "time", "--format=%M", f"--output={peak_file.name}"]
        cpu_start = get_child_cpu_seconds()
        wall_start = time.perf_counter()
        process = subprocess.run([*wrapper, *command], stdout=subprocess.PIPE, text=True, check=False)
        wall_seconds = time.perf_counter() - wall_start
        cpu_seconds = get_child_cpu_seconds() - cpu_start
        if process.returncode == TIMEOUT_EXIT_STATUS:
            raise TimeoutError(f"{' '.join(command)}: no answer in {timeout_seconds} s")
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)}: exit status {process.returncode}")
        return process.stdout, Measurement(cpu_seconds, wall_seconds, int(peak_file.read()) * 1024 / 1e6)


def compute_median(runs: list[Measurement]) -> Measurement:
    return Measurement(
        cpu_seconds=statistics.median(run.cpu_seconds for run in runs),
        wall_seconds=statistics.median(run.wall_seconds for run in runs),
        peak_megabytes=statistics.median(run.peak_megabytes for run in runs),
        probabilities=runs[0].probabilities,
    )


def list_solver_arguments(case: Case, options: argparse.Namespace) -> list[str]:
    if options.at is None:
        digits = ["--digits", str(options.digits)] if options.digits else []
        return ["exact", *case.list_arguments(), *digits]
    method = ["--method", options.method] if options.method else []
    tolerance = ["--tolerance", str(float(STORM_PRECISION))] if options.method != "exact" else []
    return ["transient", *case.list_arguments(), "--at", options.at, *method, *tolerance]


def measure_tggsolve(solver_arguments: list[str], options: argparse.Namespace) -> Measurement:
    command = ["tggsolve", *solver_arguments, "--engine", options.engine, "--format", "json"]
    runs = []
    for _ in range(options.runs):
        output, run = measure_command(command, options.timeout)
        result = json.loads(output)
        vertices = result["probabilities"] if options.at is None else result["points"][0]["elected"]
        runs.append(replace(run, probabilities=tuple(Fraction(vertex["probability"]) for vertex in vertices)))
    return compute_median(runs)


def measure_storm(storm_arguments: list[str], options: argparse.Namespace) -> Measurement:
    """Times Storm from the model's text to the answers, which excludes Python's start-up."""
    command = [sys.executable, str(Path(__file__).with_name("storm.py")), *storm_arguments]
    runs: list[Measurement] = []
    while not runs or (len(runs) < options.runs and runs[0].wall_seconds < MAX_SECONDS_FOR_REPEATS):
        output, run = measure_command(command, options.timeout)
        result = json.loads(output)
        probabilities = tuple(map(Fraction, result["probabilities"]))
        runs.append(Measurement(result["cpu_seconds"], result["wall_seconds"], run.peak_megabytes, probabilities))
    return compute_median(runs)


def list_queries(mode: str, state_count: int, options: argparse.Namespace) -> list[str]:
    if options.at is not None:
        return ["transient"]
    if state_count <= MAX_STATES_FOR_STEADY_STATE:
        return [LINEAR_QUERY_BY_MODE[mode], "steady-state"]
    return [LINEAR_QUERY_BY_MODE[mode]]


def check_agreement(ours: Measurement, storms: Measurement, tolerance: Fraction) -> None:
    for vertex, (actual, expected) in enumerate(zip(ours.probabilities, storms.probabilities, strict=True)):
        if abs(actual - expected) > tolerance:
            raise ValueError(f"vertex {vertex}: tggsolve gives {actual}, and Storm gives {expected}")


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def benchmark_case(case: Case, model_path: Path, options: argparse.Namespace) -> None:
    with model_path.open("w") as model_file:
        subprocess.run(["tggsolve", "export", *case.list_arguments(), "--to", "prism"], stdout=model_file, check=True)
    count_command = ["tggsolve", "states", *case.list_arguments(), "--count", "--format", "json"]
    state_count = int(json.loads(subprocess.check_output(count_command))["states"])
    solver_arguments = list_solver_arguments(case, options)
    ours = measure_tggsolve(solver_arguments, options)
    for mode in options.modes:
        tolerance = STORM_PRECISION if mode == "float" else Fraction()
        if options.digits:
            tolerance += Fraction(1, 10**options.digits)
        measurement_by_query = {}
        for query in list_queries(mode, state_count, options):
            arguments = [str(model_path), str(len(ours.probabilities)), mode, query, f"--at={options.at or 1}"]
            try:
                measurement_by_query[query] = measure_storm(arguments, options)
            except TimeoutError:
                continue
            check_agreement(ours, measurement_by_query[query], tolerance)
        cells = [f"`{' '.join(solver_arguments)}`", f"{state_count:,}", *ours.format_cells()]
        if not measurement_by_query:
            print_row([*cells, mode, "", f"over {options.timeout} s", "", "", ""])
            continue
        query, storms = min(measurement_by_query.items(), key=lambda item: item[1].cpu_seconds)
        ratios = [storms.cpu_seconds / ours.cpu_seconds, storms.peak_megabytes / ours.peak_megabytes]
        print_row([*cells, f"{mode}, {query}", *storms.format_cells(), *map(format_ratio, ratios)])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/peers bench", description=__doc__)
    default_cases = "; ".join(" ".join(case.list_arguments()) for case in DEFAULT_CASES)
    parser.add_argument("graphs", nargs="*", metavar="GRAPH", help=f"a shape or a file (default: {default_cases})")
    parser.add_argument("--rules", help="the rule set for each GRAPH")
    parser.add_argument("--rate", choices=["weight", "constant"], help="the rate law for each GRAPH")
    parser.add_argument("--engine", choices=["states", "tree", "auto"], default="states", help="(default: states)")
    parser.add_argument("--mode", dest="modes", action="append", choices=LINEAR_QUERY_BY_MODE, help="(default: both)")
    parser.add_argument("--digits", type=int, help="ask tggsolve for decimals instead of fractions")
    parser.add_argument("--at", metavar="TIME", help="compare the transient distribution at this decimal time instead")
    parser.add_argument("--method", choices=["ode", "exact"], help="the method of tggsolve transient")
    parser.add_argument("--runs", type=int, default=5, help="the number of runs in a median (default: 5)")
    parser.add_argument("--timeout", type=int, default=600, metavar="SECONDS", help="for one run (default: 600)")
    options = parser.parse_args()
    if not options.graphs and (options.rules or options.rate):
        parser.error("--rules and --rate need a GRAPH")
    if options.runs < 1 or options.timeout < 1:
        parser.error("--runs and --timeout must be positive")
    if options.at is None and options.method:
        parser.error("--method needs --at")
    if options.at is not None and (options.digits or "exact" in (options.modes or [])):
        parser.error("--at excludes --digits and --mode exact")
    options.modes = options.modes or (list(LINEAR_QUERY_BY_MODE) if options.at is None else ["float"])
    return options


def main() -> None:
    options = parse_options()
    cases = [Case(graph, options.rules, options.rate) for graph in options.graphs] or DEFAULT_CASES
    print(
        f"tggsolve runs with `--engine {options.engine}`; its figures are medians of {options.runs} whole runs.\n"
        "Storm's are for its fastest query, without Python's start-up time: one run, or the median of "
        f"{options.runs}\nif a run takes under {MAX_SECONDS_FOR_REPEATS} s. Memory is peak resident size.\n"
    )
    costs = ["CPU", "wall", "memory"]
    print_row(["tggsolve", "states", *costs, "Storm's mode and query", *costs, "CPU ratio", "memory ratio"])
    print_row(["---", *["--:"] * 4, "---", *["--:"] * 5])
    with tempfile.TemporaryDirectory() as directory:
        for case in cases:
            benchmark_case(case, Path(directory) / "model.prism", options)


if __name__ == "__main__":
    main()
