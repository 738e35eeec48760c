// The verdict for costs that the reader typed, in the sentences that Python wrote.

const firstVerdict = {
  headline: byId("headline").textContent,
  assumed: document.querySelector("#verdict .assumed").textContent,
};

function headline({ rival, value, low, high }) {
  const isSure = (low > 0 || high < 0) && data.retyping.enough_customers;
  const certainty = low === null ? "unknown" : isSure ? "sure" : "unsure";
  return fill(rival.headlines[`${Math.sign(value)} ${certainty}`], { size: money(Math.abs(value)) });
}

function outcome(counts) {
  const said = fill(data.phrases.counts, { tp: whole(counts.tp), fp: whole(counts.fp) });
  return fill(data.phrases.cost, { counts: said, cost: money(costOf(counts)) });
}

function assumed() {
  const texts = Object.entries(typedCosts).map(([name, n]) => [name, name === "success" ? n : money(n)]);
  return fill(data.retyping.assumed, Object.fromEntries(texts));
}

function showVerdict() {
  if (!typedCosts) return show(firstVerdict);
  const { model, threshold, counts, savings } = whatIf();
  const hardest = savings.reduce((one, other) => (other.value < one.value ? other : one));
  show({ headline: headline(hardest), assumed: assumed(), model, chosen: threshold, outcome: outcome(counts) });
  drawBars("retyped-savings", savings.map((saving) => ({
    ...saving,
    name: fill(data.phrases.name, saving.rival),
    figure: money(saving.value),
    interval: saving.low === null ? "" : `about ${digitsOf(saving.low)} to ${digitsOf(saving.high)}`,
    note: fill(data.phrases.note, { ...saving.rival, outcome: outcome(saving.rival.counts) }),
    style: saving === hardest ? "best" : "",
  })));
}

drawings.push(showVerdict);
