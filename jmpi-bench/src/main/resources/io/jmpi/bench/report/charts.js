// Line charts. Legends and tooltips are the page's own elements, so that ECharts never interprets a user's text.
'use strict';

const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#a23b9c', '#b88600', '#3aa6dd', '#444c59', '#e0568a'];
const DASHES = ['solid', 'dashed', 'dotted'];
const SYMBOLS = ['circle', 'emptyDiamond', 'triangle', 'emptyRect']; // so that equal points both show
const waitingCharts = [];

// A chart takes its size from its element, so it is drawn once that is in the page.
function drawWaitingCharts() {
  for (const [node, option] of waitingCharts.splice(0)) echarts.init(node, null, {renderer: 'svg'}).setOption(option);
}

addEventListener('resize', () => {
  for (const node of document.querySelectorAll('.chart')) echarts.getInstanceByDom(node).resize();
});

function swatch(line) {
  const node = element('span', 'swatch');
  node.style.borderTop = `3px ${line.dash} ${line.colour}`;
  return node;
}

const AXIS = {
  nameLocation: 'middle',
  nameTextStyle: {color: '#1c2430', fontSize: 13},
  axisLine: {show: true, onZero: false, lineStyle: {color: '#566173'}},
  splitLine: {lineStyle: {color: '#eceef3'}},
};

// Positions are logarithms on a linear axis, which puts ticks on powers of two and leaves a place for 0 bytes.
function horizontalAxis(x, values) {
  const positive = values.filter(value => value > 0);
  const least = positive.length ? Math.floor(Math.log2(positive[0])) : 0;
  const most = positive.length ? Math.ceil(Math.log2(positive.at(-1))) : 0;
  const interval = Math.max(1, Math.ceil((most - least) / 6));
  const min = values[0] === 0 ? least - interval : least;
  const position = value => value === 0 ? min : Math.log2(value);
  const formatter = at => at < least && values[0] === 0 ? x.text(0) : x.text(2 ** at);
  const max = Math.max(most, min + 1);
  const axisLabel = {formatter, hideOverlap: true, showMaxLabel: (max - min) % interval === 0};
  return {position, axis: {...AXIS, type: 'value', name: x.name, nameGap: 28, min, max, interval, axisLabel}};
}

function verticalAxis(y, values) {
  const short = value => Math.round(value) >= 1e6 ? figure(value / 1e6) + 'M' : figure(value);
  const axis = {...AXIS, type: 'value', name: y.name, nameGap: 62, axisLabel: {formatter: short}};
  if (y.percent) return {...axis, min: Math.min(0, Math.floor(Math.min(...values))), max: Math.ceil(Math.max(100, ...values))};
  const logBase = y.ratio ? 2 : 10;
  const powers = values.map(value => y.ratio ? Math.log2(value) : Math.log10(value)).concat(y.ratio ? [-1, 1] : []);
  const least = Math.floor(Math.min(...powers));
  const most = Math.max(least + 1, Math.ceil(Math.max(...powers)));
  const minor = {show: !y.ratio && most - least <= 3, lineStyle: {color: '#f3f4f8'}};
  return {...axis, type: 'log', logBase, min: logBase ** least, max: logBase ** most, minorTick: {splitNumber: 9},
    minorSplitLine: minor};
}

function seriesOf(line, index, position) {
  const common = {type: 'line', name: String(index), color: line.colour};
  const whiskers = line.points.filter(point => point.spread > 0).flatMap(({x, y, spread}) =>
    [[position(x), Math.max(y - spread / 2, y / 10)], [position(x), y + spread / 2], [position(x), null]]);
  return [
    {...common, symbol: SYMBOLS[index % SYMBOLS.length], symbolSize: 7, lineStyle: {type: line.dash, width: 2},
      data: line.points.map(point => ({value: [position(point.x), point.y], point}))},
    {...common, symbol: 'none', silent: true, tooltip: {show: false}, lineStyle: {width: 5, opacity: 0.3}, data: whiskers},
  ];
}

function tooltip(hits, lines, x, y) {
  const shown = hits.filter(hit => hit.data?.point);
  return element('div', '', element('b', '', shown.length ? x.name + ': ' + x.text(shown[0].data.point.x) : ''),
    shown.map(hit => {
      const line = lines[Number(hit.seriesName)];
      return element('div', '', swatch(line), `${line.name}: ${figure(hit.data.point.y)} ${y.unit}`);
    }));
}

function legend(lines, node) {
  return element('div', 'legend', lines.map((line, index) => {
    const button = element('button', '', swatch(line), line.name);
    button.setAttribute('aria-pressed', 'true');
    button.addEventListener('click', () => {
      button.setAttribute('aria-pressed', String(button.getAttribute('aria-pressed') === 'false'));
      echarts.getInstanceByDom(node).dispatchAction({type: 'legendToggleSelect', name: String(index)});
    });
    return button;
  }));
}

// Each line is {name, colour, dash, points: [{x, y, spread}]}. Returns the chart's elements.
function lineChart(allLines, x, y) {
  const lines = allLines.map(line =>
    ({...line, points: line.points.filter(point => y.percent || point.y > 0).sort((a, b) => a.x - b.x)}));
  const points = lines.flatMap(line => line.points);
  if (!points.length) return [element('p', '', 'No figure is above zero.')];
  const {position, axis} = horizontalAxis(x, ascending(points.map(point => point.x)));
  const series = lines.flatMap((line, index) => seriesOf(line, index, position));
  if (y.ratio) {
    series.push({type: 'line', symbol: 'none', silent: true, tooltip: {show: false}, color: '#566173', z: 1,
      lineStyle: {width: 1}, data: [[axis.min, 1], [axis.max, 1]]});
  }
  const node = element('div', 'chart');
  waitingCharts.push([node, {
    animation: false,
    textStyle: {fontFamily: 'system-ui, sans-serif'},
    grid: {left: 82, right: 28, top: 16, bottom: 46},
    legend: {show: false},
    tooltip: {trigger: 'axis', confine: true, formatter: hits => tooltip(hits, lines, x, y)},
    xAxis: axis,
    yAxis: verticalAxis(y, points.map(point => point.y)),
    series,
  }]);
  return [node, legend(lines, node)];
}
