// Sets every later run against the first.
'use strict';

// Pairs the rows that measure the same. A row that names no kind of memory, as in OSU's output, pairs with each kind.
function pairsWithFirstRun() {
  const comparable = allRows.filter(row => isSpeed(row) && row.value > 0 && (row.unit === 'us' || isRate(row)));
  return groupBy(comparable, row => JSON.stringify([row.benchmark, row.variant, row.ranks, row.bytes, row.unit]))
    .flatMap(rows => rows.filter(row => row.run > 0).flatMap(row => rows
      .filter(base => base.run === 0 && (base.memory === row.memory || !base.memory || !row.memory))
      .map(base => ({...row, memory: row.memory || base.memory, baseValue: base.value,
        ratio: isRate(row) ? row.value / base.value : base.value / row.value}))));
}

const geometricMean = pairs => Math.exp(pairs.reduce((sum, pair) => sum + Math.log(pair.ratio), 0) / pairs.length);

const ratioText = ratio => element('b', ratio > 1.05 ? 'good' : ratio < 0.95 ? 'bad' : '', figure(ratio) + '×');

function meansCard(pairs) {
  const means = some => runs.slice(1).map((run, index) => {
    const own = some.filter(pair => pair.run === index + 1);
    return own.length ? element('span', '', ratioText(geometricMean(own)), ` (n = ${own.length})`) : 'nothing in common';
  });
  return card('Geometric mean of the ratios', '', table(
    ['Benchmark', ...runs.slice(1).map(run => run.label)],
    [...byBenchmark(pairs).map(some => [some[0].benchmark, ...means(some)]),
      [element('b', '', 'All measurements'), ...means(pairs)]]));
}

function ratioCard(pairs) {
  const unit = unitText(pairs[0].unit);
  const figures = some => table(
    ['Run', 'Processes', 'Size', `First run (${unit})`, `This run (${unit})`, 'Ratio'],
    some.map(pair => [caseName(pair), figure(pair.ranks), sizeText(pair.bytes), figure(pair.baseValue),
      figure(pair.value), ratioText(pair.ratio)]));
  if (distinct(pairs.map(pair => pair.bytes)).length === 1) return card(pairs[0].benchmark, '', figures(pairs));
  const y = {name: 'Speed over the first run’s (×)', unit: '×', ratio: true, of: pair => pair.ratio};
  return choiceCard(pairs[0].benchmark, 'Processes', processChoices(pairs), chosen =>
    [...lineChart(linesOf(groupBy(chosen, caseOf), caseName, SIZE, y), SIZE, y), folded('Figures', () => figures(chosen))]);
}

function comparisonCards() {
  if (runs.length < 2) return [];
  const pairs = pairsWithFirstRun();
  return [meansCard(pairs), ...byBenchmark(pairs).map(ratioCard)];
}
