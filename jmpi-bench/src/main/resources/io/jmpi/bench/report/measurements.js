// The runs' measurements, and the cards that plot them.
'use strict';

const runs = JSON.parse(document.getElementById('runs-data').textContent);
runs.forEach((run, index) => {
  const hasNamesake = runs.some(other => other !== run && other.name === run.name);
  run.title = (run.name || 'unnamed') + (hasNamesake ? ` (${index + 1})` : '');
  run.label = run.title + (run.complete ? '' : ' (incomplete)');
});
const allRows = runs.flatMap((run, index) => run.measurements.map(row => ({...row, run: index})));

const isRate = row => row.unit.endsWith('/s');
const isGuideline = row => row.passed != null;
const isOverlap = row => !isGuideline(row) && (row.unit === '%' || /^(overlap|progress)/.test(row.benchmark));
const isSpeed = row => !isGuideline(row) && !isOverlap(row);
const byBenchmark = rows => groupBy(rows, row => JSON.stringify([row.benchmark, row.unit]));
const caseOf = row => JSON.stringify([row.run, row.variant, row.memory]);
const caseName = row => joined([runs[row.run].label, row.variant, row.memory]);

const SIZE = {name: 'Message size (bytes)', text: sizeText, of: row => row.bytes};
const PROCESSES = {name: 'Processes', text: figure, of: row => row.ranks};
const TIME = {name: 'Time (µs)', unit: 'µs', of: row => row.medianMicros, spread: row => row.spreadMicros};

function valueAxis(row) {
  const unit = unitText(row.unit);
  const quantity = row.unit === 'us' ? 'Time' : row.unit.endsWith('B/s') ? 'Bandwidth' : isRate(row) ? 'Rate'
    : row.unit !== '%' ? 'Value' : row.benchmark.startsWith('progress') ? 'Progress' : 'Overlap';
  // A rate has about the relative spread of the time that it comes from.
  const spread = each => row.unit === 'us' || isRate(row) ? each.value * each.spreadMicros / each.medianMicros : 0;
  return {name: `${quantity} (${unit})`, unit, percent: row.unit === '%', of: each => each.value, spread};
}

// A run keeps its colour where it has one line. Otherwise colours tell the cases apart, and dashes the runs.
function linesOf(groups, nameOf, x, y) {
  const oneEach = distinct(groups.map(rows => rows[0].run)).length === groups.length;
  return groups.map((rows, index) => ({
    name: nameOf(rows[0]),
    colour: COLOURS[(oneEach ? rows[0].run : index) % COLOURS.length],
    dash: DASHES[((oneEach ? 0 : rows[0].run) + Math.floor(index / COLOURS.length)) % DASHES.length],
    points: rows.map(row => ({x: x.of(row), y: y.of(row), spread: y.spread?.(row)})),
  }));
}

function figuresTable(rows) {
  const hasValue = rows[0].unit !== 'us';
  return table(
    ['Run', 'Processes', 'Size', 'Time (µs)', 'Spread (µs)', 'p99 (µs)', ...hasValue ? [valueAxis(rows[0]).name] : []],
    rows.map(row => [caseName(row), figure(row.ranks), sizeText(row.bytes), figure(row.medianMicros || null),
      figure(row.spreadMicros), figure(row.p99Micros), ...hasValue ? [figure(row.value)] : []]));
}

// Starts with the process count that most runs share, and of those with the largest.
function processChoices(rows) {
  const runCount = group => distinct(group.map(row => row.run)).length;
  return groupBy(rows, row => row.ranks)
    .sort((a, b) => runCount(b) - runCount(a) || b[0].ranks - a[0].ranks)
    .map(group => [String(group[0].ranks), group]);
}

function sizeCards(rows) {
  const {benchmark} = rows[0];
  if (distinct(rows.map(row => row.bytes)).length === 1) return [card(benchmark, '', figuresTable(rows))];
  const plot = (title, y) => choiceCard(title, 'Processes', processChoices(rows), chosen =>
    [...lineChart(linesOf(groupBy(chosen, caseOf), caseName, SIZE, y), SIZE, y),
      folded('Figures', () => figuresTable(chosen))]);
  return [plot(benchmark, valueAxis(rows[0])), ...isRate(rows[0]) ? [plot(benchmark + ', as time', TIME)] : []];
}

function scalingCard(rows) {
  const sizes = ascending(rows.map(row => row.bytes));
  const choices = sizes.toReversed().map(bytes => [sizeText(bytes), [bytes]]);
  if (sizes.length > 1 && groupBy(rows, caseOf).length <= 2) {
    const few = distinct([sizes[0], sizes[sizes.length >> 1], sizes.at(-1)]);
    choices.unshift([few.map(sizeText).join(', '), few]);
  }
  const y = valueAxis(rows[0]);
  return choiceCard(rows[0].benchmark, 'Size', choices, shown => {
    const chosen = rows.filter(row => shown.includes(row.bytes));
    const nameOf = row => joined([caseName(row), shown.length > 1 && sizeText(row.bytes)]);
    return [...lineChart(linesOf(groupBy(chosen, row => caseOf(row) + row.bytes), nameOf, PROCESSES, y), PROCESSES, y),
      folded('Figures', () => figuresTable(chosen))];
  });
}

function guidelineCard(rows) {
  const failed = rows.filter(row => !row.passed);
  const verdicts = some => table(
    ['Guideline', 'Processes', 'Size', 'Figure', 'Verdict'],
    some.map(row => [joined([row.benchmark, row.variant, row.memory]), figure(row.ranks), sizeText(row.bytes),
      `${figure(row.value)} (${unitText(row.unit)})`, badge(row.passed, row.passed ? 'pass' : 'fail')]));
  const passed = rows.filter(row => row.passed);
  return wide(card(runs[rows[0].run].label, badge(!failed.length, `${passed.length} of ${rows.length} pass`),
    rows.length <= 20 ? verdicts([...failed, ...passed])
      : [failed.length ? verdicts(failed) : '', folded('Those that pass', () => verdicts(passed))]));
}
