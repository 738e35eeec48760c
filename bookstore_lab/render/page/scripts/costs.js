// The two costs. The verdict and the slider each have fields for them, which are kept alike.

let costs = data.costs; // the last that made sense, or null where there are no flat costs
let typedCosts = null; // the fields' numbers, once they differ from those that the page was made with

const costOf = ({ fp, fn }) => costs.falseAlarm * fp + costs.miss * fn;
const costFields = all("[data-cost]");

// As in decisions/costs.py.
function asTwoCosts({ falseAlarm, miss, value, action, success }) {
  return value ? { falseAlarm: action, miss: (success / 100) * value - action } : { falseAlarm, miss };
}

function problemWith(typed) {
  if (!Object.values(typed).every((number) => number >= 1e-100 && number <= 1e100)) {
    return "Type a number above zero, such as 2.5 or 1000, with no mark between thousands.";
  }
  if (typed.success > 100) return "Success cannot be above 100%.";
  return asTwoCosts(typed).miss > 0 ? "" : "The action costs as much as it can save, so acting never pays.";
}

function readCosts() {
  const typed = Object.fromEntries(costFields.map((field) => [field.dataset.cost, readNumber(field.value)]));
  const problem = problemWith(typed);
  show({ problem: problem && `${problem} The figures are still for the earlier costs.` });
  if (problem) return;
  const isChanged = costFields.some((field) => typed[field.dataset.cost] !== Number(field.defaultValue));
  [typedCosts, costs] = isChanged ? [typed, asTwoCosts(typed)] : [null, data.costs];
  document.body.classList.toggle("retyped", isChanged);
  redraw();
}

for (const field of costFields) {
  field.addEventListener("input", () => {
    for (const twin of all(`[data-cost="${field.dataset.cost}"]`)) if (twin !== field) twin.value = field.value;
    readCosts();
  });
}

document.querySelector("[data-reset]")?.addEventListener("click", () => {
  for (const field of costFields) field.value = field.defaultValue;
  readCosts();
  document.querySelector("#verdict [data-cost]").focus();
});
