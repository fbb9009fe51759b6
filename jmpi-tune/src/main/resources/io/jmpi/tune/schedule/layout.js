'use strict';
// Each layout gives every router a point [x, y], with neighbours about one unit apart.

const LARGEST_CIRCLE = 40;
const LARGEST_SPRUNG = 600;

function isGrid(shape) {
  return shape.sides.length > 1;
}

function layOut(shape, links) {
  if (isGrid(shape)) return grid(shape);
  if (shape.hostRouters < shape.routers) return levels(shape, links);
  const irregular = shape.sides.length === 0 && shape.routers > LARGEST_CIRCLE && shape.routers <= LARGEST_SPRUNG;
  return irregular ? springs(shape.routers, links) : circle(shape.routers);
}

function each(count, make) {
  return Array.from({length: count}, (_, index) => make(index));
}

function circle(routers) {
  const radius = Math.max(1.6, routers / 11);
  return each(routers, router => {
    const angle = 2 * Math.PI * router / routers;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

// Dimensions go to x and y in turn, so that a grid of more than two is a grid of grids.
function grid({routers, sides}) {
  return each(routers, router => {
    const point = [0, 0];
    const strides = [1, 1];
    sides.forEach((side, dimension) => {
      const axis = dimension % 2;
      point[axis] += router % side * strides[axis];
      strides[axis] = strides[axis] * side + 0.4;
      router = Math.floor(router / side);
    });
    return point;
  });
}

// Hosts at the bottom, and each switch as high as it is far from them.
function levels({routers, hostRouters}, links) {
  const level = each(routers, router => router < hostRouters ? 0 : Infinity);
  for (const [from, to] of links) level[to] = Math.min(level[to], level[from] + 1); // links ascend by source
  const rows = [];
  level.forEach((height, router) => (rows[Number.isFinite(height) ? height : 1] ??= []).push(router));
  const width = hostRouters / 2;
  const points = [];
  rows.forEach((row, height) => row.forEach((router, place) => {
    points[router] = [(place + 0.5) * width / row.length, -height * Math.max(1.5, width / 8)];
  }));
  return points;
}

function springs(routers, links) {
  const ROUNDS = 150;
  const points = circle(routers);
  for (let round = 0; round < ROUNDS; round++) {
    const forces = each(routers, () => [0, 0]);
    const push = (a, b, strength) => {
      const x = points[a][0] - points[b][0];
      const y = points[a][1] - points[b][1];
      const factor = strength(Math.hypot(x, y) + 0.01);
      forces[a][0] += x * factor;
      forces[a][1] += y * factor;
      forces[b][0] -= x * factor;
      forces[b][1] -= y * factor;
    };
    const repulsion = distance => 1 / distance ** 2 + 1 / distance ** 4;
    for (let a = 0; a < routers; a++) for (let b = 0; b < a; b++) push(a, b, repulsion);
    for (const [a, b] of links) push(a, b, distance => -distance / 3);
    const limit = routers / 40 * (1 - round / ROUNDS) ** 2;
    points.forEach((point, router) => {
      // A weak pull to the middle keeps routers without links in sight.
      const force = forces[router].map((part, axis) => part - point[axis] / 4);
      const scale = Math.min(1, limit / (Math.hypot(...force) + 1e-9));
      force.forEach((part, axis) => point[axis] += part * scale);
    });
  }
  return points.map(point => point.map(part => part * 0.6));
}
