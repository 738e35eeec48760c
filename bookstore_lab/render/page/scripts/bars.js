// Draws a list of the Bars of drawing.py, on one shared scale that includes zero.

const endsOf = (bar) => [bar.value, bar.low ?? 0, bar.high ?? 0];
const reachOf = (bar) => Math.max(...endsOf(bar).map(Math.abs));

function drawBars(id, bars) {
  // The comparison that decides must stay readable, so a far larger saving gets only an arrow.
  const best = bars.find((bar) => bar.style === "best" && bar.low !== null);
  const isFarOff = (bar) => best && bar.low > 0 && bar.value > 15 * reachOf(best) && reachOf(best) > 0;
  const values = [0, ...bars.filter((bar) => !isFarOff(bar)).flatMap(endsOf)];
  if (bars.some(isFarOff)) values.push(1.5 * Math.max(...values.map(Math.abs)));
  const place = scale({ limits: [Math.min(...values), Math.max(...values)] }, 0, 100);

  function mark(style, from, to = from) {
    const made = element("i", style);
    made.style.left = `${place(Math.min(from, to))}%`;
    if (from !== to) made.style.width = `${Math.abs(place(to) - place(from))}%`;
    return made;
  }

  function marks(bar) {
    if ((bar.low ?? null) === null) return [mark("bar", 0, bar.value)];
    if (isFarOff(bar)) return [mark("zero", 0), element("small", "far-off", "off the scale →")];
    return [mark("interval", bar.low, bar.high), mark("zero", 0), mark("point", bar.value)];
  }

  function row(bar) {
    const { name, figure, value, note = "", style = "", interval = "" } = bar;
    return element("li", `${style} ${value < 0 ? "loss" : ""}`,
      element("span", "name", usersName(name)),
      element("span", "figure", element("b", "", figure), element("small", "", interval && ` (${interval})`)),
      element("span", "track", ...marks(bar)),
      element("small", "note", note));
  }

  byId(id).replaceChildren(...bars.map(row));
}

for (const [id, bars] of Object.entries(data.bars)) drawBars(id, bars);
