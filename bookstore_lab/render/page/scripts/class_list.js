// Finding and sorting the classes.

const classButtons = all("button", byId("classes"));
const simplified = (name) => name.toLowerCase().replaceAll("_", " ").trim();

function listClasses() {
  const [wanted, order] = [simplified(byId("find").value), byId("order").value];
  const sorted = classButtons.toSorted((one, other) => one.dataset[order] - other.dataset[order]);
  const matches = (button) => simplified(data.classes[button.dataset.open].name).includes(wanted);
  const found = sorted.filter(matches);
  for (const button of sorted) button.classList.toggle("unmatched", !matches(button));
  byId("classes").replaceChildren(...sorted);
  byId("classes").scrollTop = 0;
  makeTabStop(byId("classes"), found[0]);
  show({ found: `${whole(found.length)} of ${whole(sorted.length)} classes` });
}

for (const id of ["find", "order"]) byId(id).addEventListener("input", listClasses);
listClasses();
