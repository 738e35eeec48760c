"""Draw the two figures of lessons 5 and 6. They need options, so the plain commands do not."""

from pathlib import Path

import bookstore_lab as lab
from bookstore_lab.render.figures import figure_files

FOLDER = Path(__file__).parents[2] / "figures"

routed = lab.topics(min_precision=0.95)
called = lab.cancel(value="OrderTotal", action_cost=15, success_rate=0.3, capacity="5/day")
for name, write in {
    "lesson-5-routing.png": figure_files(routed)["07-topics-routing.png"],
    "lesson-6-gain.png": figure_files(called)["07-gain.png"],
}.items():
    with (FOLDER / name).open("wb") as file:
        write(file)
