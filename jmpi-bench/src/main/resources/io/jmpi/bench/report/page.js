// Lays out the sections. An address that ends in ?only=scaling, for example, shows that section alone.
'use strict';

function runCard(run, index) {
  const facts = entries => element('dl', '',
    entries.flatMap(([name, value]) => [element('dt', '', name), element('dd', '', String(value))]));
  const title = element('span', '', swatch({colour: COLOURS[index % COLOURS.length], dash: 'solid'}), run.title);
  return card(title, run.complete ? '' : badge(false, 'incomplete'), facts([
    ...run.started ? [['started', run.started]] : [],
    ['measurements', run.measurements.length],
    ...Object.entries(run.system),
    ...Object.entries(run.settings)]));
}

const speeds = byBenchmark(allRows.filter(isSpeed));
const SECTIONS = [
  ['runs', 'Runs', 'The machine and the settings of each run.', () => runs.map(runCard)],
  ['sizes', 'Time and bandwidth by size',
    'Both axes are logarithmic. A pale bar is as long as the distance between the quartiles. Click a legend to hide its line.',
    () => speeds.flatMap(sizeCards)],
  ['scaling', 'Scaling by process count', 'Both axes are logarithmic. Lower times and higher rates are better.',
    () => speeds.filter(rows => distinct(rows.map(row => row.ranks)).length > 1).map(scalingCard)],
  ['overlap', 'Overlap and progress', 'How much of a transfer takes place while the program computes.',
    () => byBenchmark(allRows.filter(isOverlap)).flatMap(sizeCards)],
  ['guidelines', 'Guidelines', 'An operation should be no slower than another way to do the same.',
    () => groupBy(allRows.filter(isGuideline), row => row.run).map(guidelineCard)],
  ['comparison', 'Side by side', `Speed relative to the first run, ${runs[0].label}. Above 1 is faster than it.`,
    comparisonCards],
];

const only = new URLSearchParams(location.search).get('only');
const isAlone = SECTIONS.some(([id]) => id === only);
const main = document.querySelector('main');
const links = element('nav');
if (!isAlone) main.append(element('h1', '', 'jmpi benchmark report'), links);
for (const [id, title, explanation, build] of SECTIONS) {
  const cards = isAlone && id !== only ? [] : build();
  if (!cards.length) continue;
  const section = element('section', '', element('h2', '', title), element('p', '', explanation), element('div', 'cards', cards));
  section.id = id;
  main.append(section);
  const link = element('a', '', title);
  link.href = '#' + id;
  links.append(link);
}
document.querySelector('footer').hidden = isAlone;
document.title = 'jmpi benchmark report: ' + runs.map(run => run.title).join(', ');
drawWaitingCharts();
