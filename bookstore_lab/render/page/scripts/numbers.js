// Numbers, spelled as Python spells them, and read as people type them.

// Python rounds a number's exact binary value, and a tie goes to the even digit.
function fixed(value, digits) {
  const style = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
  return new Intl.NumberFormat("en", style).format(value.toFixed(100));
}

const whole = (value) => fixed(value, 0);
const rate = (value) => (value === null ? "n/a" : fixed(value, 3));
const percent = (share) => `${fixed(100 * share, share > 0 && share < 0.001 ? 3 : 1)}%`;

// The twin of money() in spelling.py.
function digitsOf(amount) {
  const size = Math.abs(amount);
  if (size === 0) return "0";
  if (size >= 0.01 && size < 1e15) return fixed(amount, size >= 100 ? 0 : 2).replace(/\.00$/, "");
  const short = Number(amount.toPrecision(3));
  const isPlain = Math.abs(short) >= 1e-4 && size < 1;
  return isPlain ? String(short) : short.toExponential().replace(/e-(\d)$/, "e-0$1");
}

const money = (amount) => `${digitsOf(amount)} ${data.currency}`.trim();

// A comma is a decimal mark, so 2,5 is 2.5. But 1,000 could mean two things, and gives NaN.
function readNumber(typed) {
  const text = typed.trim().replace("−", "-");
  const isNumber = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text);
  return isNumber && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text) ? Number(text.replace(",", ".")) : NaN;
}
