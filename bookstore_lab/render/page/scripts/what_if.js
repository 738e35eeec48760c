// Looks up what Python chose for the ratio of the two costs, and how that did on the judged rows.

function whatIf() {
  const { scenarios, rivals, models } = data.retyping;
  const ratio = costs.falseAlarm / costs.miss;
  // As in Python, a ratio on a boundary takes the higher threshold, even after a rounding error.
  const n = scenarios.findLastIndex(([start]) => start <= ratio * (1 + 1e-12));
  const [start, model, threshold, tp, fp, intervals] = scenarios[n];
  const counts = { tp, fp, fn: Math.round(rivals[0].counts.tp + rivals[0].counts.fn) - tp };

  // Python gives each interval at both ends of the scenario, for costs that add up to 1.
  const share = (of) => of / (1 + of);
  const end = n + 1 < scenarios.length ? share(scenarios[n + 1][0]) : 1;
  const along = clamp((share(ratio) - share(start)) / (end - share(start)) || 0, 0, 1);
  const between = (first, last) => (first + along * (last - first)) * (costs.falseAlarm + costs.miss);

  function interval(i) {
    if (!intervals.length) return { low: null, high: null };
    const [low, high, ...rest] = intervals[i];
    const [lastLow, lastHigh] = rest.length ? rest : scenarios[n + 1].at(-1)[i];
    return { low: between(low, lastLow), high: between(high, lastHigh) };
  }

  const savings = rivals.map((rival, i) => ({ rival, value: costOf(rival.counts) - costOf(counts), ...interval(i) }));
  return { model: models[model], threshold, counts, savings };
}
