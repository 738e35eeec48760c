// What every page needs: its data, filling in text, and drawing again when the room changes.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const drawings = [];
let isPrinting = false;

function redraw() {
  for (const draw of drawings) draw();
}

// Text always goes in as text, never as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A name of the user's. It keeps its own direction, and a line may break after an underscore.
const usersName = (text, className = "") =>
  element("bdi", className, ...text.split(/(?<=_)/).flatMap((part) => [part, element("wbr", "")]));

// Puts each text wherever the page has data-show with its name.
function show(texts) {
  for (const [name, text] of Object.entries(texts)) {
    for (const slot of all(`[data-show="${name}"]`)) {
      if (slot.textContent !== text) slot.textContent = text;
    }
  }
}

// Fills the {gaps} in a sentence that Python wrote.
const fill = (sentence, texts) => sentence.replace(/\{(\w+)\}/g, (_, name) => texts[name]);

// Paper cannot be clicked, so everything is opened for it, and closed again afterwards.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint.push(...all("details:not([open])"));
  for (const details of openedForPrint) details.open = true;
  isPrinting = true;
  redraw();
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
  openedForPrint = [];
  isPrinting = false;
  redraw();
});

// A finger that starts on a slider moves it at once. If it goes on to scroll, that is undone.
for (const slider of all("input[type=range]")) {
  let before;
  slider.addEventListener("pointerdown", () => (before = slider.value));
  slider.addEventListener("pointercancel", () => {
    slider.value = before;
    slider.dispatchEvent(new Event("input"));
  });
}

addEventListener("resize", redraw);
addEventListener("toggle", redraw, true);
addEventListener("submit", (event) => event.preventDefault());
