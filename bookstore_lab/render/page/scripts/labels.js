// Finds room for the text in a chart, so that no label is printed over another.

const overlap = (a, b) =>
  a.x < b.x + b.width + 2 && b.x < a.x + a.width + 2 && a.y < b.y + b.height && b.y < a.y + a.height;

// Where a label may stand beside its point, best first: right or left, and below or above.
const SIDES = [[1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1], [0, -1], [0, 1]];

class Labels {
  taken = []; // boxes that a label must not touch
  inked = []; // points of lines, which it had better not cover

  constructor(svg, area, unit) {
    Object.assign(this, { svg, area, unit });
  }

  // For text with only one place, such as a tick. It is left out if that place is taken.
  put(text, attributes) {
    const label = add(this.svg, "text", attributes, text);
    const box = label.getBBox();
    if (this.taken.some((other) => overlap(box, other))) label.remove();
    else this.taken.push(box);
  }

  avoidDot([x, y], radius) {
    this.taken.push({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  avoidLine(points) {
    points.slice(1).forEach(([x, y], i) => {
      const [fromX, fromY] = points[i];
      const steps = Math.min(200, Math.ceil(Math.hypot(x - fromX, y - fromY) / 6));
      for (let n = 0; n < steps; n++) {
        this.inked.push({ x: x + ((fromX - x) * n) / steps, y: y + ((fromY - y) * n) / steps, width: 0, height: 0 });
      }
    });
  }

  // Puts the text beside one of the anchors. If it has to stand far off, a thin line leads to it.
  beside(anchors, text, style) {
    const label = add(this.svg, "text", { class: `label ${style}` }, text);
    const size = label.getBBox();
    const free = anchors
      .flatMap((anchor) => this.placesAround(anchor, size))
      .filter((box) => this.fits(box) && !this.taken.some((other) => overlap(box, other)));
    if (!free.length) return label.remove();
    const harm = (box) => this.inked.filter((ink) => overlap(box, ink)).length + 3 * box.gap;
    const best = free.reduce((one, other) => (harm(other) < harm(one) ? other : one));
    label.setAttribute("x", best.x - size.x);
    label.setAttribute("y", best.y - size.y);
    this.taken.push(best);
    if (best.gap > 1) {
      const [x1, y1] = best.anchor;
      const [x2, y2] = [clamp(x1, best.x, best.x + best.width), clamp(y1, best.y, best.y + best.height)];
      label.before(add(this.svg, "line", { x1, y1, x2, y2, class: "leader" }));
    }
  }

  placesAround(anchor, { width, height }) {
    return [0.25, 0.75, 1.6, 2.8, 4].flatMap((gap) =>
      SIDES.map(([right, down]) => ({
        x: anchor[0] + right * gap * this.unit + ((right - 1) * width) / 2,
        y: anchor[1] + down * gap * this.unit + ((down - 1) * height) / 2,
        width, height, gap, anchor,
      })),
    );
  }

  fits({ x, y, width, height }) {
    const { left, right, top, bottom } = this.area;
    return x >= left && x + width <= right + this.unit && y >= top && y + height <= bottom;
  }
}
