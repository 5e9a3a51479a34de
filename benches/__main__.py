"""The command line: `python -m benches --help`."""

import argparse
import os
import sys

from . import machine


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benches",
        description="Time tsadscore beside its peers, on one thread unless a case says otherwise. "
        "Values that disagree fail the run; a missed target does not.",
    )
    parser.add_argument("words", nargs="*", help="run the cases with all these words: roc_auc 1M")
    parser.add_argument("--list", action="store_true", help="name the cases without running them")
    parser.add_argument("--quick", action="store_true", help="fewer rounds, so rougher figures")
    parser.add_argument("--markdown", action="store_true", help="print a Markdown table")
    parser.add_argument(
        "--data",
        metavar="DIR",
        help="the folder that holds nab/ (default: $TSADSCORE_DATA, or ../shared/data)",
    )
    parser.add_argument("--earlier", metavar="DIR", help="the folder that 0.1.0 is installed in")
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    if arguments.data:
        os.environ["TSADSCORE_DATA"] = arguments.data
    if arguments.earlier:
        os.environ["TSADSCORE_EARLIER"] = arguments.earlier
    machine.prepare()
    # Only now, because NumPy and the peers read their settings as they load.
    from .cases import select, select_long_runs
    from .inputs import MissingDataError
    from .measure import FULL, QUICK, DisagreementError, measure
    from .report import Report

    cases = select(arguments.words)
    long_runs = select_long_runs(arguments.words)
    asked = [run for run in long_runs if run.name.split()[-1] in arguments.words]
    if asked and not arguments.list:
        print(machine.describe(), end=".\n", flush=True)
        return max(machine.run_module(run.module) for run in asked)
    if arguments.list or not cases:
        names = [case.name for case in cases] + [f"{run.name} (only by name)" for run in long_runs]
        print("\n".join(names) or "No case has those words; see --list.")
        return 0

    report = Report(cases, markdown=arguments.markdown)
    report.print_header()
    for case in cases:
        try:
            report.print_times(case, measure(case, QUICK if arguments.quick else FULL))
        except MissingDataError as error:
            report.print_problem(case, "skipped", error)
        except DisagreementError as error:
            report.print_problem(case, "DISAGREED", error)
    report.print_summary()
    return 1 if report.verdicts["DISAGREED"] else 0


if __name__ == "__main__":
    sys.exit(main())
