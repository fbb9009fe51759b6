// Formats figures and builds the page's elements. Strings only ever become text nodes, never markup.
'use strict';

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) node.append(child);
  return node;
}

const distinct = values => [...new Set(values)];
const ascending = values => distinct(values).sort((a, b) => a - b);
const joined = parts => parts.filter(part => part).join(' · ');

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

const FEW_DIGITS = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});
const WHOLE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const figure = value => value == null ? '–' : (Math.abs(value) >= 1000 ? WHOLE : FEW_DIGITS).format(value);
const unitText = unit => unit === 'us' ? 'µs' : unit;

function sizeText(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return figure(bytes / 1024 ** power) + ' ' + ['B', 'KiB', 'MiB', 'GiB'][power];
}

const badge = (good, text) => element('span', good ? 'badge good' : 'badge bad', text);

function card(title, extra, ...children) {
  return element('div', 'card', element('div', 'head', element('h3', 'name', title), extra), ...children);
}

function wide(node) {
  node.classList.add('wide');
  return node;
}

function table(headings, rows) {
  const line = (tag, cells) => element('tr', '', cells.map(cell => element(tag, '', cell)));
  return element('div', 'table', element('table', '', line('th', headings), rows.map(cells => line('td', cells))));
}

// Builds its content when first opened, since a sweep has thousands of rows.
function folded(summary, build) {
  const details = element('details', '', element('summary', '', summary));
  details.addEventListener('toggle', () => details.append(build()), {once: true});
  return details;
}

// A card that shows draw(value) for one of the choices, which are [text, value], starting with the first.
function choiceCard(title, label, choices, draw) {
  const body = element('div', '', draw(choices[0][1]));
  if (choices.length === 1) return card(title, element('label', '', label + ': ' + choices[0][0]), body);
  const select = element('select', '', choices.map(([text]) => element('option', '', text)));
  select.addEventListener('change', () => {
    for (const old of body.querySelectorAll('.chart')) echarts.dispose(old);
    body.replaceChildren(...draw(choices[select.selectedIndex][1]));
    drawWaitingCharts();
  });
  return card(title, element('label', '', label + ' ', select), body);
}
