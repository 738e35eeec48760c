// From an axis's values to pixels and back, and which values get a tick.

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const WARPS = {
  linear: [(v) => v, (v) => v],
  log: [(v) => Math.log(Math.max(v, Number.MIN_VALUE)), Math.exp],
  root: [Math.sqrt, (v) => v * v],
};

const TICK_FORMATS = {
  plain: String,
  percent: (share) => `${Number((100 * share).toPrecision(4))}%`,
  brief: (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 }),
};

function scale({ limits: [low, high], kind = "linear" }, from, to) {
  const [warp, unwarp] = WARPS[kind];
  const span = warp(high) - warp(low) || 1;
  const place = (value) => from + clamp((warp(value) - warp(low)) / span, -99, 99) * (to - from);
  place.invert = (pixel) => unwarp(warp(low) + ((pixel - from) / (to - from)) * span);
  return place;
}

function ticks({ limits: [low, high], kind }) {
  if (kind === "root") return [0, 0.05, 0.25, 0.65].map((share) => Number((high * share).toPrecision(1)));
  if (kind === "log") {
    const first = Math.ceil(Math.log10(low));
    return Array.from({ length: Math.floor(Math.log10(high)) - first + 1 }, (_, i) => Number(`1e${first + i}`));
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 7));
  const step = [1, 2, 5, 10].map((size) => size * power).find((size) => (high - low) / size <= 7.01);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count || 0 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}
