// The slider's stops, and what each of them costs. Every count comes from Python's sweep.

const sweep = data.explorer;
const stops = sweep.stops.map(([at, name, tp, fp]) => ({ at, name, tp, fp, fn: sweep.positives - tp }));
const [everybody, nobody] = [stops[0], stops.at(-1)];
const isAllowed = ({ tp, fp }) => tp + fp <= sweep.most_flagged + 1e-6;
// A threshold beyond the axis flags the same rows as the axis's end does, or nearly so.
const onAxis = (stop) => clamp(stop.at, ...sweep.by_threshold.x.limits);

// Within the capacity and, of equally cheap thresholds, the highest.
function cheapestStop() {
  const allowed = stops.filter(isAllowed);
  const least = Math.min(...allowed.map(costOf));
  return allowed.findLast((stop) => costOf(stop) <= least + 1e-12 * Math.abs(least));
}

// Zooms in on the valley, where the choice is made.
function costAxis() {
  const trivial = Math.min(costOf(nobody), costOf(everybody));
  const low = Math.min(...stops.map(costOf), sweep.rule ? costOf(sweep.rule) : Infinity);
  const span = Math.max(trivial - low, 0.1 * Math.abs(trivial)) || 1;
  const title = ["cost", data.currency].filter(Boolean).join(", ");
  return { title, format: "brief", limits: [Math.max(Math.min(0, low), low - 0.4 * span), trivial + span] };
}

// While the answer is waiting, only the `tried` stops are drawn.
function costChart(tried) {
  const place = (stop) => [onAxis(stop), costOf(stop)];
  const chart = { ...sweep.by_threshold, description: "The cost at each threshold", y: costAxis() };
  const guides = [...chart.guides];
  if (sweep.rule) {
    guides.push({ axis: "y", at: costOf(sweep.rule), label: `the rule: ${money(costOf(sweep.rule))}`, style: "rival" });
  }
  if (tried) {
    const inView = [...tried].filter((stop) => costOf(stop) <= chart.y.limits[1]);
    return { ...chart, guides, dots: inView.map((stop) => ({ at: place(stop), style: "tried" })) };
  }
  if (sweep.shows_theory && costs.miss > 0) {
    const at = costs.falseAlarm / (costs.falseAlarm + costs.miss);
    guides.push({ axis: "x", at, label: `theory: ${at.toPrecision(2)}`, style: "guide" });
  }
  const best = cheapestStop();
  return {
    ...chart,
    guides,
    lines: [{ points: stops.filter((stop) => stop.at === onAxis(stop)).map(place), style: "model" }],
    dots: [{ at: place(best), style: "ring", label: `cheapest here: ${best.name}` }],
  };
}

function showAlternatives(stop) {
  const options = [["the rule", sweep.rule], ["flagging nobody", nobody], ["flagging everybody", everybody]];
  const others = options.filter(([, counts]) => counts && isAllowed(counts));
  drawBars("bills", [["your threshold", stop], ...others].map(([name, counts], i) => ({
    name, figure: money(costOf(counts)), value: costOf(counts), style: i ? "" : "model",
  })));
  const [name, rival] = others.reduce((one, other) => (costOf(other[1]) < costOf(one[1]) ? other : one));
  const lead = costOf(rival) - costOf(stop);
  const gap = lead ? `${money(Math.abs(lead))} ${lead > 0 ? "less" : "more"} than` : "the same as";
  show({ cost: money(costOf(stop)), comparison: `${gap} ${name}` });
}
