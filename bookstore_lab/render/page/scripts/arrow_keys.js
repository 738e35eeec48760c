// A grid or a list of buttons is one stop for the Tab key, and the arrow keys move within it.

function makeTabStop(group, chosen) {
  for (const button of all("button", group)) button.tabIndex = button === chosen ? 0 : -1;
}

for (const group of all("[data-arrow-keys]")) {
  const columns = Number(group.dataset.arrowKeys);
  makeTabStop(group, group.querySelector("button"));
  group.addEventListener("focusin", (event) => makeTabStop(group, event.target.closest("button")));
  group.addEventListener("keydown", (event) => {
    const buttons = all("button:not(.unmatched)", group);
    const at = buttons.indexOf(event.target);
    const next = {
      ArrowUp: at - columns,
      ArrowDown: at + columns,
      ArrowLeft: at % columns > 0 ? at - 1 : at,
      ArrowRight: at % columns < columns - 1 ? at + 1 : at,
      Home: 0,
      End: buttons.length - 1,
    }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    buttons[next]?.focus();
  });
}
