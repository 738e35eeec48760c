// Choosing a cell of the confusion matrix lists its reviews. Text goes in as text, never as markup.

const cells = [...document.querySelectorAll("[data-cell]")];

function review([score, text]) {
  const item = document.createElement("li");
  const words = document.createElement("bdi");
  words.textContent = text;
  item.append(words);
  if (score !== null) {
    const note = document.createElement("small");
    note.textContent = `score ${score.toFixed(2)}`;
    item.append(note);
  }
  return item;
}

function showCell(chosen) {
  for (const cell of cells) cell.setAttribute("aria-pressed", cell === chosen);
  const [truth, predicted] = chosen.dataset.cell.split(",").map((k) => data.classes[k]);
  const examples = data.examples[chosen.dataset.cell] ?? [];
  const count = Number(chosen.dataset.count);
  byId("cell-title").textContent = `${count.toLocaleString("en")} labelled ${truth}, predicted ${predicted}`;
  byId("reviews").replaceChildren(...examples.map(review));
  byId("cell-note").textContent = !data.hasTexts
    ? "To read the rows here, name their text column with --text."
    : examples.length < count ? `Showing the first ${examples.length}.` : "";
}

for (const cell of cells) {
  cell.addEventListener("click", () => {
    showCell(cell);
    byId("cell-title").scrollIntoView({ block: "nearest" });
  });
}

const commonestMistake = cells
  .filter((cell) => cell.classList.contains("wrong"))
  .sort((a, b) => b.dataset.count - a.dataset.count)[0];
if (cells.length) showCell(commonestMistake ?? cells[0]);
