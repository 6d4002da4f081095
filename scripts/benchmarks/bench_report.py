"""Time `lessonkit report` on this course, for a generated class. The target is 300 students within a minute.

The course has been built before. No answer has been graded before: a report keeps nothing.
"""

import argparse
import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from lessonkit.cell_index import CellIndex
from lessonkit.plugin import build_course
from lessonkit.reporting.exercises import exercises_of
from scripts.benchmarks.report_bench.classes import Class

CONFIG = Path(__file__).parents[2] / "mkdocs.yml"
ASSIGNMENT = "lessons/receipt"  # five lessons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scope", choices=["assignment", "course"], help="the receipt's lessons, or all")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--own", type=float, default=0.1, help="the share of programs that are like no other")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the files and the report here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        base, site = build_course(CONFIG, Path(scratch, "site"))
        cells = CellIndex((page.key, page.lesson) for page in site.pages.values())
        only = ASSIGNMENT if arguments.scope == "assignment" else ""
        exercises = [each for each in exercises_of(site, Path(scratch, "site", base), cells) if only in each.key]
        folder = arguments.keep or Path(scratch, "class")
        students = Class(site.name, exercises, arguments.own)
        students.write(folder, arguments.students)
        print(f"{students.programs} programs in {len(students.texts)} texts, {students.loops} endless loops.")

        command = [sys.executable, "-m", "lessonkit", "report", str(folder), "-f", str(CONFIG), "--lesson", only or "."]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, check=True)
        seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        with (folder / "class-answers.csv").open(encoding="utf-8-sig", newline="") as file:
            print(dict(Counter(row["status"] for row in csv.DictReader(file))))
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{seconds:.1f} s, and {processor:.1f} s of processor time. Load average: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
