// The slider from the share of rows that the model answers to the precision of those answers.

const shareSlider = byId("share");
let routingPlot = null;

function showRouting() {
  const [threshold, share, precision] = data.routing.stops[shareSlider.valueAsNumber];
  const answered = Math.round(share * data.rows);
  const right = Math.round(precision * answered);
  show({
    threshold,
    share: percent(share),
    precision: percent(precision),
    right: whole(right),
    wrong: whole(answered - right),
    left: whole(data.rows - answered),
  });
  shareSlider.setAttribute("aria-valuetext", `${percent(share)} answered, ${percent(precision)} right`);
  byId("share-right").style.width = `${100 * share * precision}%`;
  byId("share-wrong").style.width = `${100 * share * (1 - precision)}%`;
  routingPlot = drawChart("routing-chart", withYourDot(data.routing.chart, [share, precision]));
}

shareSlider.value = data.routing.start;
shareSlider.addEventListener("input", showRouting);
onPointing("routing-chart", (pixel) => {
  shareSlider.value = Math.round(100 * routingPlot.x.invert(pixel));
  showRouting();
});
drawings.push(showRouting);
