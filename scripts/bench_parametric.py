"""Times --solve-for and Storm's parametric mode on the same chains, checks that they agree, and prints a table."""

import argparse
import itertools
import json
import signal
import statistics
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import bench
import storm_parametric

DIRECTORY = Path(__file__).parent
SPLIT_SCRIPT = DIRECTORY.parent / "examples" / "scripts" / "split-alpha.star"
OFFSET_SCRIPT = DIRECTORY / "parametric" / "leaf-offset.star"
TWO_SPEED_SCRIPT = DIRECTORY / "parametric" / "two-speeds.star"
LAST_THREE_SCRIPT = DIRECTORY / "parametric" / "last-three.star"
# Each script has a chain of about 1,000 states, and one of about 10,000.
CASES = [
    (LAST_THREE_SCRIPT, "rhombus:3x4"),
    (LAST_THREE_SCRIPT, "triangle:5"),
    (TWO_SPEED_SCRIPT, "rhombus:3x4"),
    (TWO_SPEED_SCRIPT, "triangle:5"),
    (OFFSET_SCRIPT, "path:45"),
    (OFFSET_SCRIPT, "path:141"),
    (SPLIT_SCRIPT, "ktree:2x9"),
    (SPLIT_SCRIPT, "ktree:3x9"),
]

type Function = dict[str, list[str]]


def list_solver_arguments(script: Path, graph: str) -> list[str]:
    return ["exact", graph, "--rules", str(script), "--solve-for", "alpha"]


def multiply_polynomials(first: list[str], second: list[str]) -> dict[int, Fraction]:
    """Returns the coefficients of the product that are not 0, by exponent."""
    product: dict[int, Fraction] = defaultdict(Fraction)
    for (i, a), (j, b) in itertools.product(enumerate(map(Fraction, first)), enumerate(map(Fraction, second))):
        product[i + j] += a * b
    return {exponent: coefficient for exponent, coefficient in product.items() if coefficient}


def check_agreement(ours: list[Function], storms: list[Function]) -> None:
    """Compares the functions as identities of polynomials, so that neither need be in lowest terms."""
    for vertex, (actual, expected) in enumerate(zip(ours, storms, strict=True)):
        left = multiply_polynomials(actual["numerator"], expected["denominator"])
        if left != multiply_polynomials(expected["numerator"], actual["denominator"]):
            raise ValueError(f"vertex {vertex}: tggsolve and Storm give different functions")


def run_storm(script: Path, graph: str, setting: tuple[str, str], timeout_seconds: float) -> dict[str, Any] | None:
    """Returns the result of storm_parametric.py, or None if its queries exceed timeout_seconds of CPU time."""
    arguments = [str(script), graph, *setting, f"--timeout={timeout_seconds}"]
    command = [sys.executable, storm_parametric.__file__, *arguments]
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if process.returncode == -signal.SIGPROF:
        return None
    process.check_returncode()
    return dict(json.loads(process.stdout))


def find_fastest_setting(script: Path, graph: str, timeout_seconds: float) -> tuple[str, str] | None:
    """Tries each query with the first solver, and the best with each other. A try stops at the best time so far."""
    fastest = None
    for query, solver in storm_parametric.SETTINGS:
        if solver != storm_parametric.SOLVERS[0] and (fastest is None or query != fastest[0]):
            continue
        result = run_storm(script, graph, (query, solver), timeout_seconds)
        if result and result["cpu_seconds"] < timeout_seconds:
            fastest, timeout_seconds = (query, solver), result["cpu_seconds"]
    return fastest


def benchmark_case(script: Path, graph: str, options: argparse.Namespace) -> None:
    setting = find_fastest_setting(script, graph, options.timeout)
    command = ["tggsolve", *list_solver_arguments(script, graph), "--format", "json"]
    our_seconds, storm_seconds, load_shares = [], [], []
    for _ in range(options.runs):
        output, measurement = bench.measure_command(command, timeout_seconds=600)
        our_seconds.append(measurement.cpu_seconds)
        ours = json.loads(output)
        if setting and (storms := run_storm(script, graph, setting, 2 * options.timeout)):
            check_agreement(ours["probabilities"], storms["probabilities"])
            storm_seconds.append(storms["cpu_seconds"])
            load_shares.append(storms["load_seconds"] / storms["cpu_seconds"])
    our_median = statistics.median(our_seconds)
    storm_median = statistics.median(storm_seconds or [options.timeout])
    qualifier = "" if storm_seconds else "over "
    degree = max(len(function["denominator"]) for function in ours["probabilities"]) - 1
    model = [f"`{script.stem}`", f"`{graph}`", f"{int(ours['states']):,}", str(degree)]
    times = [bench.format_seconds(our_median), qualifier + bench.format_seconds(storm_median)]
    ratio = qualifier + bench.format_ratio(storm_median / our_median)
    detail = "no setting finishes"
    if setting and load_shares:
        detail = f"{', '.join(setting).lower()}; {statistics.median(load_shares):.0%} loads the model"
    bench.print_row([*model, *times, detail, ratio])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/peers bench-parametric", description=__doc__)
    parser.add_argument("scripts", nargs="*", metavar="SCRIPT", help="run only these scripts, such as leaf-offset")
    parser.add_argument("--runs", type=int, default=3, help="the number of interleaved rounds (default: 3)")
    parser.add_argument("--timeout", type=int, default=60, metavar="SECONDS", help="for Storm (default: 60)")
    options = parser.parse_args()
    if options.runs < 1 or options.timeout < 1:
        parser.error("--runs and --timeout must be positive")
    if unknown := set(options.scripts) - {script.stem for script, _ in CASES}:
        parser.error(f"no case has the script {min(unknown)}")
    sys.set_int_max_str_digits(0)
    print(
        f"Figures are medians of CPU time over {options.runs} interleaved rounds. Ours are for the whole command.\n"
        "Storm's are for its fastest setting, from a file that already lists the chain.\n"
    )
    bench.print_row(["script", "graph", "states", "degree", "tggsolve", "Storm", "its setting", "ratio"])
    bench.print_row(["---", "---", *["--:"] * 4, "---", "--:"])
    for script, graph in CASES:
        if not options.scripts or script.stem in options.scripts:
            benchmark_case(script, graph, options)


if __name__ == "__main__":
    main()
