// The fixed results: the savings with their intervals, and calibration.

function drawSavings() {
  const ends = data.savings.flatMap((row) => [0, row.low ?? row.value, row.high ?? row.value]);
  const limits = [Math.min(...ends), Math.max(...ends)];
  const rows = data.savings.map((row) => ({ ...row, name: `Saving over ${row.name}` }));
  const { svg, x } = rowChart("savings", "Savings with 95% intervals", rows, limits, (svg, x, y, row) => {
    add(svg, "line", { x1: x(limits[0]), x2: x(limits[1]), y1: y, y2: y, class: "rule" });
    if (row.low !== null) add(svg, "line", { x1: x(row.low), x2: x(row.high), y1: y, y2: y, class: "interval" });
    add(svg, "line", { x1: x(0), x2: x(0), y1: y - 9, y2: y + 9, class: "zero" });
    add(svg, "circle", { cx: x(row.value), cy: y, r: 0.3 * em(), class: "model-dot" });
  });
  const bars = rows[0].low === null ? "" : "; bars are 95% intervals";
  add(svg, "text", { x: 0, y: svg.getAttribute("height") - 4 }, `The tick is zero${bars}.`);
}

function drawCalibration() {
  const bands = data.calibration.flatMap((model) => model.bands);
  const top = Math.min(1, 1.1 * Math.max(...bands.flatMap((band) => [band.predicted, band.actual_high])));
  const crowded = bands.filter((band) => band.predicted < top / 8).length > bands.length / 2;
  const axis = { limits: [0, top], kind: crowded ? "root" : "linear", format: percent };
  data.calibration.forEach((model, i) => {
    const plot = chart(`calibration-${i}`, 18, `Calibration of ${model.name}`,
      { ...axis, title: crowded ? "predicted (square-root scale)" : "predicted" },
      { ...axis, title: `actually ${data.noun.positive}` });
    plot.line([[0, 0], [top, top]], "chance");
    model.bands.forEach((band, turn) => {
      plot.line([[band.predicted, band.actual_low], [band.predicted, band.actual_high]], "model thin");
      plot.dot([band.predicted, band.actual], "model-dot", 0.28);
      // Many bands would crowd each other's counts, so every other one goes above its bar.
      const above = model.bands.length > 6 && turn % 2 === 1;
      plot.label([band.predicted, above ? band.actual_high : band.actual], whole(band.rows), above ? -0.4 : 0.95, "small", above);
    });
  });
}

if (data.savings.length) drawNowAndOnResize(drawSavings);
drawNowAndOnResize(drawCalibration);
