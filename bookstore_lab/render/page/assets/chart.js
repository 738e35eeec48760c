// A small SVG chart, drawn at its true size so that text stays legible at any width.

const em = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const whole = (value) => value.toLocaleString("en");
const percent = (share) => `${Number((100 * share).toPrecision(3))}%`;
const brief = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

function money(amount) {
  const size = Math.abs(amount);
  const digits = size >= 1e15 || (size > 0 && size < 1e-6) ? { notation: "scientific" }
    : size >= 100 ? { maximumFractionDigits: 0 }
    : size < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
  return `${amount.toLocaleString("en", digits)} ${data.currency}`.trim();
}

const WARPS = {
  linear: [(v) => v, (v) => v],
  log: [(v) => Math.log(Math.max(v, Number.MIN_VALUE)), Math.exp],
  root: [Math.sqrt, (v) => v * v],
};

function scale({ limits: [low, high], kind = "linear" }, from, to) {
  const [warp, unwarp] = WARPS[kind];
  const span = warp(high) - warp(low) || 1;
  const place = (value) => from + clamp((warp(value) - warp(low)) / span, -99, 99) * (to - from);
  place.invert = (pixel) => unwarp(warp(low) + ((pixel - from) / (to - from)) * span);
  return place;
}

function ticks({ limits: [low, high], kind }) {
  if (kind === "root") return [0, 0.05, 0.25, 0.65].map((share) => Number((high * share).toPrecision(1)));
  if (kind === "log") {
    const first = Math.ceil(Math.log10(low));
    return Array.from({ length: Math.floor(Math.log10(high)) - first + 1 }, (_, i) => Number(`1e${first + i}`));
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((size) => size * power).find((size) => (high - low) / size <= 5.01);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count || 0 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent.append(element);
  return element;
}

function canvas(id, heightInEm, description) {
  const box = byId(id);
  const [width, height] = [Math.max(box.clientWidth, 8 * em()), heightInEm * em()];
  box.replaceChildren();
  return { svg: add(box, "svg", { width, height, role: "img", "aria-label": description }), width, height };
}

function chart(id, heightInEm, description, across, up) {
  const { svg, width, height } = canvas(id, heightInEm, description);
  const [left, right, top, bottom] = [2.9 * em(), width - 1.2 * em(), 1.6 * em(), height - 2.6 * em()];
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  for (const tick of ticks(up)) {
    add(svg, "line", { x1: left, x2: right, y1: y(tick), y2: y(tick), class: "rule" });
    add(svg, "text", { x: left - 6, y: y(tick), dy: "0.35em", "text-anchor": "end" }, up.format(tick));
  }
  for (const tick of ticks(across)) {
    add(svg, "text", { x: x(tick), y: bottom, dy: "1.4em", "text-anchor": "middle" }, across.format(tick));
  }
  add(svg, "text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, across.title);
  add(svg, "text", { x: 0, y: 0, dy: "0.9em" }, up.title);
  // A nested svg clips the lines that leave the plot.
  const area = [left - 2, top - 2, right - left + 4, bottom - top + 4];
  const plot = add(svg, "svg", { x: area[0], y: area[1], width: area[2], height: area[3], viewBox: area.join(" ") });
  const inside = ([a, b]) => [clamp(x(a), left, right), clamp(y(b), top, bottom)];
  return {
    x,
    line: (points, style) => add(plot, "polyline", { points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" "), class: style }),
    dot(point, style, radius = 0.42) {
      const [cx, cy] = inside(point);
      add(svg, "circle", { cx, cy, r: radius * em(), class: style });
    },
    // Labels grow towards the middle, so that none runs off the edge.
    label(point, text, dy, style = "", centred = false) {
      const [a, b] = inside(point);
      const side = centred ? 0 : a < (left + right) / 2 ? 1 : -1;
      const anchor = ["end", "middle", "start"][side + 1];
      add(svg, "text", { x: a + 7 * side, y: b, dy: `${dy}em`, "text-anchor": anchor, class: `label ${style}` }, text);
    },
  };
}

// Rows of bars or intervals: a name and a figure above each, on one shared scale.
function rowChart(id, description, rows, limits, drawRow) {
  const { svg, width } = canvas(id, 3.1 * rows.length + 0.9, description);
  const x = scale({ limits }, 6, width - 6);
  rows.forEach((row, i) => {
    const y = (3.1 * i + 1) * em();
    add(svg, "text", { x: 0, y, class: "label plain" }, row.name);
    add(svg, "text", { x: width, y, "text-anchor": "end", class: "label strong" }, money(row.value));
    drawRow(svg, x, y + 0.95 * em(), row);
  });
  return { svg, x };
}

function drawNowAndOnResize(draw) {
  draw();
  addEventListener("resize", draw);
}
