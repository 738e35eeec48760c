// Choosing a class or a cell lists its texts: beside it where there is room, or else above the page.

const reading = byId("reading");
const className = (k) => usersName(data.classes[k].name, "class-name");
const hasRoomBeside = () => getComputedStyle(byId("browser")).display === "grid";

function textItem([text, score, answer]) {
  const item = element("li", "", element("bdi", "", text));
  if (score) item.append(element("small", "", `score ${score}`));
  if (answer) item.append(element("details", "", element("summary", "", "The model or the label?"), answer));
  return item;
}

function textsOf({ count, texts }) {
  const list = element("ol", "", ...texts.map(textItem));
  if (!data.hasTexts || texts.length === count) return [list];
  const note = texts.length ? `These are ${whole(texts.length)} of the ${whole(count)}.` : "The page has no room for these.";
  return [list, element("p", "aside", note)];
}

function showCell(truth, predicted) {
  const cell = data.classes[truth].cells.find((each) => each.as === predicted) ?? { count: 0, texts: [] };
  byId("reading-title").replaceChildren(`${whole(cell.count)} labelled `, className(truth), ", predicted ", className(predicted));
  byId("texts").replaceChildren(...textsOf(cell));
}

function showClass(truth) {
  const { rows, cells } = data.classes[truth];
  const heading = (cell) => cell.as === truth
    ? element("h4", "right", `${whole(cell.count)} right`)
    : element("h4", "wrong", `${whole(cell.count)} taken for `, className(cell.as));
  const others = rows - cells.reduce((sum, cell) => sum + cell.count, 0);
  byId("reading-title").replaceChildren(`${whole(rows)} labelled `, className(truth));
  byId("texts").replaceChildren(...cells.flatMap((cell) => [heading(cell), ...textsOf(cell)]));
  if (others) byId("texts").append(element("h4", "wrong", `${whole(others)} taken for other classes`));
}

function choose(chosen) {
  for (const button of all("[data-open]")) button.setAttribute("aria-current", button === chosen);
  const [truth, predicted] = chosen.dataset.open.split(",").map(Number);
  if (predicted === undefined) showClass(truth);
  else showCell(truth, predicted);
}

for (const button of all("[data-open]")) {
  button.addEventListener("click", () => {
    choose(button);
    if (!hasRoomBeside()) reading.showModal();
    byId("texts").scrollTop = 0;
  });
}

// Closing a dialog puts the reader back where they were. A click outside it lands on the dialog itself.
reading.addEventListener("click", (event) => {
  if (event.target === reading || event.target === byId("back")) reading.close();
});
addEventListener("beforeprint", () => reading.close());
choose(document.querySelector(`[data-open="${data.first}"]`));
