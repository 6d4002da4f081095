"""The runner in this Python, for packages that only the host has. In: requests as JSON. Out: each one's events."""

import json
import os
import sys
import sysconfig

from lessonkit.runner import engine, run

run.resume = lambda: None  # it undoes an interrupt, which needs Python 3.12
os.environ["MPLBACKEND"] = "module://lessonkit.runner.matplotlib_backend"
requests, out, events = json.load(sys.stdin), sys.stdout, []
runner = engine.Engine(lambda event: events[-1].append(event), (), sysconfig.get_path("platlib"))
for request in requests:
    events.append([])
    finished = runner.start(request)
    while not finished:
        finished = runner.proceed()
json.dump([[event for event in each if not event["type"].startswith("runner.")] for each in events], out)
