// The controls. Every count comes from Python's sweep; only the bill is worked out here.

const { points, positives, negatives, rule, limits } = data.sweep;
const [slider, falseAlarmInput, missInput] = ["threshold", "false-alarm-cost", "miss-cost"].map(byId);
const [everybody, nobody] = [points[0], points.at(-1)];
const share = (part, all) => (all ? part / all : null);
const precision = ({ tp, fp }) => share(tp, tp + fp);
const recall = ({ tp }) => tp / positives;
const isAllowed = ({ tp, fp }) => tp + fp <= (data.sweep.capacity ?? 1) * (positives + negatives) + 1e-6;
let costPlot = null;

// A function from counts to money, or null until both costs are positive numbers.
function readBill() {
  const [falseAlarm, miss] = [falseAlarmInput.valueAsNumber, missInput.valueAsNumber];
  if (![falseAlarm, miss].every((cost) => cost > 0 && cost <= 1e100)) return null;
  const bill = ({ tp, fp }) => falseAlarm * fp + miss * (positives - tp);
  bill.theory = falseAlarm / (falseAlarm + miss);
  return bill;
}

// As in Python: within the capacity, and of equally cheap thresholds the highest.
function cheapest(bill) {
  const rows = positives + negatives;
  const allowed = points.filter(isAllowed);
  const least = Math.min(...allowed.map(bill));
  const best = allowed.findLast((point) => bill(point) <= least * (1 + 1e-12));
  return best.tp + best.fp === rows ? everybody : best.tp + best.fp === 0 ? nobody : best;
}

function showCounts(point) {
  const { tp, fp } = point;
  const rate = (value) => (value === null ? "n/a" : value.toFixed(3));
  const shown = {
    "threshold-value": point.name,
    tp: whole(tp),
    fp: whole(fp),
    fn: whole(positives - tp),
    tn: whole(negatives - fp),
    precision: rate(precision(point)),
    recall: rate(recall(point)),
    f1: rate(share(2 * tp, tp + fp + positives)),
    flagged: percent((tp + fp) / (positives + negatives)),
  };
  for (const [id, text] of Object.entries(shown)) byId(id).textContent = text;
  slider.setAttribute("aria-valuetext", point.name);
}

function drawCost(point, bill, best) {
  // Zoom in on the valley, but keep the current point in view.
  const trivial = Math.min(bill(nobody), bill(everybody));
  const low = Math.min(...points.map(bill), rule ? bill(rule) : Infinity);
  const span = Math.max(trivial - low, 0.1 * trivial);
  const range = [Math.max(0, low - 0.4 * span), Math.max(trivial + span, 1.05 * bill(point))];
  const plot = chart("cost-chart", 15.5, "Cost at each threshold",
    { limits, kind: data.sweep.logarithmic ? "log" : "linear", title: "threshold", format: String },
    { limits: range, title: data.currency, format: brief });
  if (rule) {
    plot.line(limits.map((at) => [at, bill(rule)]), "rival");
    plot.label([limits[1], bill(rule)], "the rule", 1.2, "rival-text");
  }
  if (data.sweep.probabilities && bill.theory >= limits[0] && bill.theory <= limits[1]) {
    plot.line(range.map((cost) => [bill.theory, cost]), "chance");
    plot.label([bill.theory, range[1]], "theory", 1);
  }
  plot.line(points.map((each) => [clamp(each.at, ...limits), bill(each)]), "model");
  plot.dot([best.at, bill(best)], "best-dot", 0.62);
  plot.label([best.at, bill(best)], data.sweep.capacity ? "cheapest allowed" : "cheapest", 1.9, "strong");
  plot.dot([point.at, bill(point)], "you");
  costPlot = plot;
}

function compare(point, bill) {
  const others = [["The rule", rule], ["Flag nobody", nobody], ["Flag everybody", everybody]];
  const rows = [["Your threshold", point], ...others]
    .filter(([, counts]) => counts)
    .map(([name, counts], i) => ({ name, value: bill(counts), style: i ? "bar" : "bar yours" }));
  rowChart("bills", "Cost of each option", rows, [0, Math.max(...rows.map((row) => row.value))],
    (svg, x, y, row) => add(svg, "line", { x1: x(0), x2: x(row.value), y1: y, y2: y, class: row.style }));
  if (!isAllowed(point)) return `This flags more than the capacity of ${percent(data.sweep.capacity)}.`;
  const usable = others.filter(([, counts]) => counts && isAllowed(counts));
  const [name, rival] = usable.reduce((one, other) => (bill(other[1]) < bill(one[1]) ? other : one));
  const lead = bill(rival) - bill(point);
  const than = name.toLowerCase().replace("flag", "flagging");
  return lead ? `You pay ${money(Math.abs(lead))} ${lead > 0 ? "less" : "more"} than ${than}.` : `You pay the same as ${than}.`;
}

function showMoney(point, bill) {
  byId("go-best").disabled = byId("cost-note").hidden = !bill;
  if (!bill) {
    costPlot = null;
    for (const id of ["cost-chart", "bills"]) byId(id).replaceChildren();
    byId("cost").textContent = "enter two positive costs";
    byId("comparison").textContent = rule
      ? `The rule catches ${whole(rule.tp)} with ${whole(rule.fp)} false alarms.`
      : "With both costs, this shows who is cheaper.";
    return;
  }
  const best = cheapest(bill);
  byId("cost").textContent = money(bill(point));
  byId("best").textContent = best.name;
  byId("theory").textContent = data.sweep.probabilities ? bill.theory.toPrecision(2) : "only for probabilities";
  byId("comparison").textContent = compare(point, bill);
  drawCost(point, bill, best);
}

function drawCurve(id, titles, top, place, chance, point) {
  const unit = { limits: [0, 1], format: percent };
  const plot = chart(id, 15.5, `${titles[1]} against ${titles[0]}`,
    { ...unit, title: titles[0] }, { ...unit, limits: [0, top], title: titles[1] });
  plot.line(chance, "chance");
  plot.label([0.18, 0.82 * chance[0][1] + 0.18 * chance[1][1]], "chance", 1.2);
  plot.line(points.map(place).filter(([, y]) => y !== null), "model");
  if (rule && place(rule)[1] !== null) {
    plot.dot(place(rule), "rival-dot", 0.55);
    plot.label(place(rule), "the rule", id === "roc-chart" ? 1.5 : -0.9, "rival-text");
  }
  if (place(point)[1] !== null) plot.dot(place(point), "you");
}

function update() {
  const point = points[slider.valueAsNumber];
  const rate = positives / (positives + negatives);
  const steady = points.filter((each) => recall(each) >= 0.03).map(precision);
  showCounts(point);
  showMoney(point, readBill());
  drawCurve("roc-chart", ["false positive rate", "recall"], 1,
    (counts) => [counts.fp / negatives, recall(counts)], [[0, 0], [1, 1]], point);
  drawCurve("pr-chart", ["recall", "precision"], Math.min(1, 1.5 * Math.max(...steady, precision(point) ?? 0)),
    (counts) => [recall(counts), precision(counts)], [[0, rate], [1, rate]], point);
}

function moveTo(point) {
  slider.value = points.indexOf(point);
  update();
}

function nearest(threshold) {
  const gap = (point) => Math.abs(clamp(point.at, ...limits) - threshold);
  return points.reduce((best, point) => (gap(point) < gap(best) ? point : best));
}

function drag(event) {
  if (!costPlot || !event.buttons) return;
  byId("cost-chart").setPointerCapture(event.pointerId);
  moveTo(nearest(costPlot.x.invert(event.clientX - byId("cost-chart").getBoundingClientRect().left)));
}

slider.max = points.length - 1;
slider.value = points.indexOf(
  points.find((point) => point.at === data.sweep.chosen) ?? points.findLast((point) => recall(point) >= 0.5),
);
byId("controls").addEventListener("input", update);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("go-best").addEventListener("click", () => moveTo(cheapest(readBill())));
for (const type of ["pointerdown", "pointermove"]) byId("cost-chart").addEventListener(type, drag);
drawNowAndOnResize(update);
