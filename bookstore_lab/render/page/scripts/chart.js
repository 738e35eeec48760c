// Draws a Chart of drawing.py as SVG, at its true size so that text stays legible at any width.

const PAPER = { unit: 16, narrow: 420, wide: 860 }; // The style sheet scales these to the sheet.

function add(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  parent.append(made);
  return made;
}

function emptyPlot(box, chart) {
  const isWide = box.classList.contains("wide");
  const unit = isPrinting ? PAPER.unit : parseFloat(getComputedStyle(box).fontSize);
  const width = isPrinting ? PAPER[isWide ? "wide" : "narrow"] : Math.max(box.clientWidth, 10 * unit);
  const height = (isWide ? 20 : 16) * unit;
  const svg = add(box, "svg", {
    viewBox: `0 0 ${width} ${height}`, "font-size": unit, role: "img", "aria-label": chart.description,
  });
  const area = { left: 3.2 * unit, right: width - 1.3 * unit, top: 1.9 * unit, bottom: height - 2.8 * unit };
  const [x, y] = [scale(chart.x, area.left, area.right), scale(chart.y, area.bottom, area.top)];
  return { svg, area, unit, x, y, labels: new Labels(svg, area, unit) };
}

function drawAxes({ svg, area: { left, right, top, bottom }, unit, x, y, labels }, chart) {
  labels.put(chart.y.title, { x: 0, y: top - unit });
  labels.put(chart.x.title, { x: (left + right) / 2, y: bottom + 2.5 * unit, "text-anchor": "middle" });
  for (const tick of ticks(chart.y)) {
    add(svg, "line", { x1: left, x2: right, y1: y(tick), y2: y(tick), class: "rule" });
    labels.put(TICK_FORMATS[chart.y.format](tick), { x: left - 6, y: y(tick) + 0.25 * unit, "text-anchor": "end" });
  }
  for (const tick of ticks(chart.x)) {
    labels.put(TICK_FORMATS[chart.x.format](tick), { x: x(tick), y: bottom + 1.35 * unit, "text-anchor": "middle" });
  }
}

// A guide beyond the axis is not drawn, as it would stand at a false place. An arrow points to it.
function layOutGuide({ area: { left, right, top, bottom }, x, y }, guide, chart) {
  const [low, high] = chart[guide.axis].limits;
  const at = clamp(guide.at, low, high);
  const ends = guide.axis === "x" ? [[x(at), top], [x(at), bottom]] : [[right, y(at)], [left, y(at)]];
  const anchors = [0, 0.25, 0.5, 0.75, 1].map((part) => [0, 1].map((i) => ends[0][i] + part * (ends[1][i] - ends[0][i])));
  if (at === guide.at) return { ...guide, anchors, pixels: ends };
  const arrow = { x: "←→", y: "↓↑" }[guide.axis][Number(guide.at > high)];
  return { ...guide, anchors, pixels: [], label: `${arrow} ${guide.label}, off the chart` };
}

function drawLines({ svg, area: { left, right, top, bottom }, labels }, lines) {
  // A nested svg clips the lines that leave the plot.
  const [x, y, width, height] = [left - 2, top - 2, right - left + 4, bottom - top + 4];
  const clipped = add(svg, "svg", { x, y, width, height, viewBox: [x, y, width, height].join(" ") });
  for (const { pixels, style } of lines) {
    add(clipped, "polyline", { points: pixels.join(" "), class: style });
    labels.avoidLine(pixels);
  }
}

function legend(lines) {
  const keys = lines.filter((line) => line.name);
  return element("p", "legend", ...keys.map((line) => element("bdi", line.style, line.name)));
}

function drawChart(id, chart) {
  const box = byId(id);
  box.replaceChildren();
  const plot = emptyPlot(box, chart);
  box.append(legend(chart.lines));
  const place = ([a, b]) => [plot.x(a), plot.y(b)];
  const guides = chart.guides.map((guide) => layOutGuide(plot, guide, chart));
  drawAxes(plot, chart);
  drawLines(plot, [...guides, ...chart.lines.map((line) => ({ ...line, pixels: line.points.map(place) }))]);
  for (const dot of chart.dots) {
    const [cx, cy] = place(dot.at);
    add(plot.svg, "circle", { cx, cy, r: 0.4 * plot.unit, class: dot.style });
    plot.labels.avoidDot([cx, cy], 0.45 * plot.unit);
  }
  for (const dot of chart.dots.filter((each) => each.label)) plot.labels.beside([place(dot.at)], dot.label, dot.style);
  for (const guide of guides) plot.labels.beside(guide.anchors, guide.label, guide.style);
  return plot;
}

// The chart with the reader's own point on it. The axis grows if the point would be above it.
function withYourDot(chart, at) {
  if (at.includes(null)) return chart;
  const y = { ...chart.y, limits: [Math.min(chart.y.limits[0], at[1]), Math.max(chart.y.limits[1], at[1])] };
  return { ...chart, y, dots: [...chart.dots, { at, style: "you" }] };
}

// A mouse can drag along a chart. A finger can only tap, so that it stays free to scroll.
function onPointing(id, moveTo) {
  const box = byId(id);
  const point = (event) => moveTo(event.clientX - box.getBoundingClientRect().left);
  box.addEventListener("click", point);
  box.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons) point(event);
  });
}

drawings.push(() => {
  for (const [id, chart] of Object.entries(data.charts)) drawChart(id, chart);
});
