"""python -m benchmarks [NAME ...] prints the table of docs/speed.md."""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timing import SHARED

# A star marks those that need the reference programs or the public data.
MODULES = {
    "commands": "lab_size* big_orders* own_columns* daily_predict evaluate* page cores scaling",
    "libraries": "sweep draws reasons suspects",
    "honesty": "intervals long_tails false_wins rows_needed",
    "money": "costs_by_row* call_list* regret",
    "texts": "big_topics* banking* few_labels* promise* other_languages*",
}
BENCHMARKS = {
    name.rstrip("*"): (module, name.endswith("*"))
    for module, names in MODULES.items()
    for name in names.split()
}

wanted = sys.argv[1:] or list(BENCHMARKS)
if not set(wanted) <= BENCHMARKS.keys():
    sys.exit(f"Choose from: {' '.join(BENCHMARKS)}")
if len(wanted) > 1:
    print("| Work | Ours | Beside | Result | Target | Met |\n" + "| --- " * 6 + "|", flush=True)
    # Each gets a fresh process, because a child's peak memory starts from its parent's.
    sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in wanted))

module, needs_shared = BENCHMARKS[wanted[0]]
if needs_shared and not SHARED.exists():
    print(f"Skipped {wanted[0]}: ../shared is not there.", file=sys.stderr)
else:
    with tempfile.TemporaryDirectory() as folder:
        getattr(import_module(f"benchmarks.{module}"), wanted[0])(Path(folder))
