"""python -m benchmarks [NAME ...] prints the table of docs/speed.md."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.commands import PORT_FILE

# Processes go first, while this one is small: a child's peak memory starts from its parent's.
NEED_THE_PORT = ["lab_size", "big_orders", "big_topics", "evaluate"]
BENCHMARKS = dict.fromkeys([*NEED_THE_PORT, "page", "cores", "scaling"], "commands")
BENCHMARKS |= dict.fromkeys(["sweep", "draws", "intervals", "suspects"], "libraries")

wanted = sys.argv[1:] or list(BENCHMARKS)
if not set(wanted) <= BENCHMARKS.keys():
    sys.exit(f"Choose from: {' '.join(BENCHMARKS)}")
print("| Work | Ours | Beside | Result | Target | Met |\n| --- | --- | --- | --- | --- | --- |")
with tempfile.TemporaryDirectory() as folder:
    for name in filter(wanted.__contains__, BENCHMARKS):
        if name in NEED_THE_PORT and not PORT_FILE.exists():
            print(f"Skipped {name}: the plain port is not in ../shared/baseline.", file=sys.stderr)
        else:
            getattr(import_module(f"benchmarks.{BENCHMARKS[name]}"), name)(Path(folder))
