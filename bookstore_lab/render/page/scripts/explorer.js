// The threshold slider, and everything that moves with it.

const [slider, thresholdField] = [byId("threshold"), byId("typed-threshold")];
const tried = new Set();
let thresholdPlot = null;

const shareOf = (part, total) => (total ? part / total : null);

function showCounts(stop, precision, recall) {
  const { tp, fp, fn } = stop;
  show({
    threshold: stop.name,
    tp: whole(tp),
    fp: whole(fp),
    fn: whole(fn),
    tn: whole(sweep.negatives - fp),
    precision: rate(precision),
    recall: rate(recall),
    f1: rate(shareOf(2 * tp, 2 * tp + fp + fn)),
    flagged: percent((tp + fp) / (sweep.positives + sweep.negatives)),
  });
  slider.setAttribute("aria-valuetext", stop.name);
  byId("over-capacity")?.toggleAttribute("hidden", isAllowed(stop));
}

function showThreshold() {
  const stop = stops[slider.valueAsNumber];
  const [precision, recall] = [shareOf(stop.tp, stop.tp + stop.fp), stop.tp / sweep.positives];
  const isWaiting = byId("explore").classList.contains("waiting") && !isPrinting;
  tried.add(stop);
  showCounts(stop, precision, recall);
  if (costs) showAlternatives(stop);
  thresholdPlot = drawChart("by-threshold", costs
    ? withYourDot(costChart(isWaiting ? tried : null), [onAxis(stop), costOf(stop)])
    : withYourDot(withYourDot(sweep.by_threshold, [onAxis(stop), precision]), [onAxis(stop), recall]));
  drawChart("roc", withYourDot(sweep.roc, [stop.fp / sweep.negatives, recall]));
  drawChart("precision-recall", withYourDot(sweep.precision_recall, [recall, precision]));
}

function moveTo(stop, note = "") {
  slider.value = stops.indexOf(stop);
  thresholdField.value = stop.name;
  show({ "threshold-note": note });
  showThreshold();
}

function nearestStop(threshold, positionOf) {
  const gap = (stop) => Math.abs(positionOf(stop) - threshold);
  return stops.reduce((best, stop) => (gap(stop) < gap(best) ? stop : best));
}

thresholdField.value = stops[sweep.start].name;
thresholdField.addEventListener("change", () => {
  const typed = readNumber(thresholdField.value);
  if (!Number.isFinite(typed)) return moveTo(stops[slider.valueAsNumber], "Type the threshold as a number.");
  const stop = nearestStop(typed, (each) => each.at);
  moveTo(stop, stop.at === typed ? "" : `The page has no counts for ${typed}, so this is the nearest threshold.`);
});
slider.addEventListener("input", () => moveTo(stops[slider.valueAsNumber]));
byId("go-cheapest")?.addEventListener("click", () => {
  byId("explore").classList.remove("waiting");
  moveTo(cheapestStop());
});
onPointing("by-threshold", (pixel) => moveTo(nearestStop(thresholdPlot.x.invert(pixel), onAxis)));
drawings.push(showThreshold);
