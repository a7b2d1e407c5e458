import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { DAY_MS, local, MINUTE_MS } from '../format';
import { colourOf } from '../shell/theme';
import type { Tone } from '../ui/figures';

export interface Series {
  readonly values: readonly (number | null)[];
  readonly tone: Tone;
  /** Edges come first, upper then lower, and bound a band. Bars stand on a scale of their own. */
  readonly shape: 'line' | 'step' | 'dashed step' | 'edge' | 'bars';
  readonly filled?: boolean;
}

export interface Plot {
  readonly fromMs: number;
  readonly toMs: number;
  readonly times: readonly number[];
  readonly series: readonly Series[];
  /** Shares run from 0 to 100%; other values are whole numbers on a scale that includes zero. */
  readonly shares?: boolean;
  /** Times to shade as bad, each [start, end). */
  readonly shaded?: readonly (readonly [number, number])[];
}

/** The pixels round the plotting area. */
export const MARGIN = { top: 10, right: 14, bottom: 26, left: 46 };

/** uPlot scales only a whole number of pixels to the screen's density. */
const FONT = '12px Inter, system-ui, sans-serif';
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** Draws a plot in the present theme's colours, at the size of its element. */
export function drawPlot(element: HTMLElement, plot: Plot): uPlot {
  const { fromMs, toMs, times, series, shares } = plot;
  const axis = { font: FONT, stroke: colourOf('muted'), ticks: { show: false } };
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: element.clientHeight,
    ms: 1,
    tzDate: (ms) => uPlot.tzDate(new Date(ms), local(ms).zoneName!),
    padding: [MARGIN.top, MARGIN.right, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: [fromMs, toMs] },
      bars: { range: (_, _min, max) => [0, max * 2] },
      y: { range: (_, min, max) => (shares ? [0, 1] : [Math.min(0, min * 1.1), Math.max(1, max * 1.1)]) },
    },
    axes: [
      {
        ...axis,
        size: MARGIN.bottom,
        space: 72,
        gap: 9,
        grid: { show: false },
        values: (_, ticks, _axis, _space, stepMs) => ticks.map((ms) => tickLabel(ms, stepMs)),
      },
      {
        ...axis,
        size: MARGIN.left,
        space: 40,
        gap: 8,
        grid: { stroke: colourOf('line'), width: 1 },
        incrs: shares ? [0.1, 0.25, 0.5] : WHOLE_STEPS,
        values: (_, ticks) => ticks.map((n) => (shares ? `${Math.round(n * 100)}%` : compact.format(n))),
      },
    ],
    series: [{}, ...series.map(styleOf)],
    bands: series[0].shape === 'edge' ? [{ series: [1, 2], fill: colourOf(series[0].tone, 0.28) }] : [],
    hooks: { drawAxes: [(chart) => shade(chart, plot.shaded ?? [])] },
  };
  return new uPlot(options, [times, ...series.map(({ values }) => values)] as uPlot.AlignedData, element);
}

function styleOf({ tone, shape, filled, values }: Series): uPlot.Series {
  if (shape === 'bars')
    return {
      scale: 'bars',
      fill: colourOf(tone, 0.2),
      width: 0,
      points: { show: false },
      paths: uPlot.paths.bars!({ size: [0.62, 36], radius: 0.1 }),
    };
  return {
    stroke: shape === 'edge' ? 'transparent' : colourOf(tone),
    fill: filled ? colourOf(tone, 0.09) : undefined,
    width: shape === 'edge' ? 0 : 1.75,
    dash: shape === 'dashed step' ? [5, 3].map((px) => px * devicePixelRatio) : undefined,
    paths: shape === 'line' ? undefined : uPlot.paths.stepped!({ align: 1 }),
    points: { show: shape === 'line' && values.length <= 62, size: 4.5, fill: colourOf(tone) },
  };
}

function shade(chart: uPlot, intervals: NonNullable<Plot['shaded']>): void {
  const { ctx, bbox } = chart;
  ctx.save();
  ctx.beginPath();
  for (const interval of intervals) {
    const [left, right] = interval.map((ms) => chart.valToPos(ms, 'x', true));
    ctx.rect(left, bbox.top, Math.max(1, right - left), bbox.height);
  }
  ctx.fillStyle = colourOf('bad', 0.13);
  ctx.fill();
  ctx.restore();
}

function tickLabel(ms: number, stepMs: number): string {
  const time = local(ms);
  if (stepMs >= 28 * DAY_MS) return time.toFormat('LLL yyyy');
  if (stepMs >= DAY_MS || time.equals(time.startOf('day'))) return time.toFormat('d LLL');
  return time.toFormat(stepMs < MINUTE_MS ? 'HH:mm:ss' : 'HH:mm');
}
