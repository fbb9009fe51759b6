
const UNIT = 100;
const RADIUS = 17;
const MOST_ROWS = 2000;
const PLAY_MILLISECONDS = 1000;

const byId = id => document.getElementById(id);
const shape = JSON.parse(byId('shape-data').textContent);
const schedule = JSON.parse(byId('schedule-data').textContent);
const points = layOut(shape, schedule.links).map(point => point.map(part => part * UNIT));
const routerOf = cpu => Math.floor(cpu / schedule.cpusPerRouter);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
let current = 0;
let player = null;

function drawn(parent, name, attributes) {
  const node = parent.appendChild(document.createElementNS(byId('network').namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

// A channel keeps to its right, beside the opposite one. In a grid, a long one bows round the routers between its ends.
function curve(from, to) {
  const [a, b] = [points[from], points[to]];
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]) || 1;
  const right = [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  const bow = isGrid(shape) && length > 1.5 * UNIT ? Math.min(80, 40 + length / 15) * (from < to ? 1 : -1) : 0;
  const aside = (point, by) => point.map((part, axis) => part + right[axis] * by);
  const control = aside([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], 4 + bow);
  return {control, end: aside(b, 4), path: `M${aside(a, 4)} Q${control} ${aside(b, 4)}`};
}

function arrow(from, to) {
  const {control, end} = curve(from, to);
  const length = Math.hypot(end[0] - control[0], end[1] - control[1]) || 1;
  const [x, y] = end.map((part, axis) => (part - control[axis]) / length);
  const at = (back, side) => [end[0] - x * back - y * side, end[1] - y * back + x * side];
  return `M${at(RADIUS, 0)} L${at(RADIUS + 15, 7)} L${at(RADIUS + 15, -7)} Z`;
}

function drawNetwork() {
  const [xs, ys] = [0, 1].map(axis => points.map(point => point[axis]).sort((a, b) => a - b));
  const margin = 0.6 * UNIT;
  byId('network').setAttribute('viewBox',
    [xs[0] - margin, ys[0] - margin, xs.at(-1) - xs[0] + 2 * margin, ys.at(-1) - ys[0] + 2 * margin].join(' '));
  drawn(byId('channels'), 'path', {d: schedule.links.map(([from, to]) => curve(from, to).path).join(' ')});
  points.forEach(([x, y], router) => {
    const host = router < shape.hostRouters;
    const group = drawn(byId('routers'), 'g', {transform: `translate(${x} ${y})`});
    drawn(group, 'rect', {x: -RADIUS, y: -RADIUS, width: 2 * RADIUS, height: 2 * RADIUS, rx: host ? RADIUS : 3});
    drawn(group, 'text', {}).textContent = router;
    const first = router * schedule.cpusPerRouter;
    const cpus = schedule.cpusPerRouter === 1 ? `CPU ${first}` : `CPUs ${first}-${first + schedule.cpusPerRouter - 1}`;
    drawn(group, 'title', {}).textContent = `Router ${router}: ${host ? cpus : 'no CPU'}`;
  });
}

function drawTransfer({origin, from, to, path}, index) {
  const colour = `hsl(${(215 + index * 137.5) % 360} 70% 46%)`;
  const group = drawn(byId('paths'), 'g', {});
  group.style.setProperty('--colour', colour);
  if (path.length > 1) {
    drawn(group, 'path', {d: path.slice(1).map((router, hop) => curve(path[hop], router).path).join(' ')});
    drawn(group, 'path', {class: 'arrow', d: arrow(path.at(-2), path.at(-1))});
  } else {
    const [x, y] = points[path[0]];
    drawn(group, 'path', {d: `M${x},${y} c10,-55 55,-10 0,0`});
  }
  if (index >= MOST_ROWS) return;
  const row = byId('transfers').insertRow();
  row.style.setProperty('--colour', colour);
  for (const text of [origin, from, to, path.join(' \u2192 ')]) row.insertCell().textContent = text;
  row.onpointerenter = () => group.classList.add('chosen');
  row.onpointerleave = () => group.classList.remove('chosen');
}

function show(step) {
  const steps = schedule.steps;
  current = Math.max(0, Math.min(steps.length - 1, step));
  const origin = byId('origin').value;
  const wanted = transfer => origin === '' || transfer.origin === Number(origin);
  const transfers = (steps[current] ?? []).filter(wanted);
  byId('paths').replaceChildren();
  byId('transfers').replaceChildren();
  transfers.forEach(drawTransfer);
  const arrived = steps.slice(0, current + 1).flatMap(earlier => earlier.filter(wanted));
  const reached = new Set(origin === '' ? [] : arrived.map(transfer => routerOf(transfer.to)));
  [...byId('routers').children].forEach((node, router) => node.classList.toggle('reached', reached.has(router)));
  const hops = transfers.reduce((sum, transfer) => sum + transfer.path.length - 1, 0);
  byId('status').textContent = steps.length === 0 ? 'There is nothing to send.'
    : `Step ${current + 1} of ${steps.length}: ${counted(transfers.length, 'transfer')}`
      + (transfers.length > MOST_ROWS ? ` (${MOST_ROWS} listed)` : '')
      + ` on ${hops} of ${schedule.links.length} channels; ${counted(arrived.length, 'message')} delivered so far`;
  byId('slider').value = current + 1;
  byId('first').disabled = byId('previous').disabled = current === 0;
  byId('next').disabled = byId('last').disabled = current >= steps.length - 1;
  if (player !== null && byId('next').disabled) togglePlay();
}

function togglePlay() {
  if (player === null) {
    if (byId('next').disabled) show(0);
    player = setInterval(() => show(current + 1), PLAY_MILLISECONDS);
  } else {
    clearInterval(player);
    player = null;
  }
  byId('play').textContent = player === null ? 'Play' : 'Pause';
}

function connectControls() {
  const actions = [
    ['first', 'Home', () => show(0)],
    ['previous', 'ArrowLeft', () => show(current - 1)],
    ['play', ' ', togglePlay],
    ['next', 'ArrowRight', () => show(current + 1)],
    ['last', 'End', () => show(Infinity)]];
  for (const [id, , action] of actions) byId(id).onclick = action;
  document.onkeydown = event => {
    const action = actions.find(([, key]) => key === event.key)?.[2];
    const taken = event.target.tagName === 'SELECT' || (event.key === ' ' && event.target.tagName === 'BUTTON');
    if (action && !taken && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  };
  byId('slider').max = schedule.steps.length;
  byId('slider').oninput = () => show(byId('slider').value - 1);
  for (const sender of schedule.senders) byId('origin').add(new Option(`CPU ${sender}`, sender));
  byId('origin').onchange = () => show(current);
}

document.title = byId('title').textContent =
  `${schedule.ports === 'all' ? 'All' : 'One'}-port ${schedule.pattern} on ${schedule.topology}`;
byId('summary').textContent = `${counted(schedule.senders.length, 'sender')}, `
  + `${counted(schedule.receivers.length, 'receiver')}, ${counted(schedule.cpusPerRouter, 'CPU')} per router. `
  + `${counted(schedule.steps.length, 'step')}; the lower bound is ${schedule.lowerBound} (${schedule.binding}).`;
drawNetwork();
connectControls();
show(0);
