import { useEffect, useRef, useState, type PointerEvent } from 'react';
import { percent, second, SECOND_MS } from '../format';
import { useTheme } from '../shell/theme';
import { Tip, tip } from '../ui/tips';
import { drawPlot, MARGIN, type Plot } from './plot';

/** An instant that can be dragged or moved with the arrow keys, and places worth sending it to. */
export interface Cursor {
  readonly atMs: number;
  readonly pins: readonly Pin[];
  readonly onMove: (atMs: number) => void;
}

export interface Pin {
  readonly atMs: number;
  readonly lines: string[];
  readonly onChoose: () => void;
}

interface Props {
  readonly label: string;
  /** Redrawn whenever it is another object. */
  readonly plot: Plot;
  readonly height: number;
  /** The tip for one of the plot's times. */
  readonly describe: (index: number) => string[];
  readonly cursor?: Cursor;
}

const KEY_STEPS = 360;

export function TimeChart({ label, plot, height, describe, cursor }: Props) {
  const canvas = useRef<HTMLDivElement>(null);
  const [hover, setHover] = useState<{ ms: number; x: number; y: number }>();
  const theme = useTheme();

  useEffect(() => {
    const element = canvas.current!;
    const chart = drawPlot(element, plot);
    const resizing = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      chart.destroy();
    };
  }, [plot, height, theme]);

  const { fromMs, toMs, times } = plot;
  const within = (ms: number) => Math.min(toMs, Math.max(fromMs, ms));
  const leftOf = (ms: number) => percent((within(ms) - fromMs) / (toMs - fromMs), 3);
  const moveTo = (ms: number) => cursor?.onMove(within(Math.round(ms / SECOND_MS) * SECOND_MS));

  const point = (event: PointerEvent<HTMLElement>) => {
    const { currentTarget: area, clientX, pointerId } = event;
    const { left, width, top } = area.getBoundingClientRect();
    const ms = fromMs + ((clientX - left) / width) * (toMs - fromMs);
    if (cursor && event.type === 'pointerdown') area.setPointerCapture(pointerId);
    const dragging = area.hasPointerCapture(pointerId) && cursor;
    if (dragging) moveTo(ms);
    setHover(dragging ? undefined : { ms, x: clientX, y: top + 30 });
  };
  const stepped = plot.series.some(({ shape }) => shape === 'step');
  const reach = (nth: number) => (stepped || nth === 0 ? times[nth] : (times[nth - 1] + times[nth]) / 2);
  const index =
    hover &&
    Math.max(
      0,
      times.findLastIndex((_, nth) => reach(nth) <= hover.ms),
    );

  return (
    <div className="time-chart" style={{ height }}>
      <div ref={canvas} role="img" aria-label={label} />
      <div
        className={cursor ? 'plot-area draggable' : 'plot-area'}
        style={MARGIN}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={() => setHover(undefined)}
      >
        {hover && <i className="hairline" style={{ left: leftOf(stepped ? hover.ms : times[index!]) }} />}
        {cursor && (
          <i
            className="cursor"
            style={{ left: leftOf(cursor.atMs) }}
            role="slider"
            tabIndex={0}
            aria-label="Time"
            aria-valuemin={fromMs}
            aria-valuemax={toMs}
            aria-valuenow={within(cursor.atMs)}
            aria-valuetext={second(cursor.atMs)}
            onKeyDown={(event) => {
              const steps = STEPS_OF_KEY[event.key];
              if (!steps) return;
              event.preventDefault();
              moveTo(within(cursor.atMs) + (steps * (toMs - fromMs)) / KEY_STEPS);
            }}
          />
        )}
      </div>
      <div className="pins" style={MARGIN}>
        {cursor?.pins.map(({ atMs, lines, onChoose }) => (
          <button key={atMs} style={{ left: leftOf(atMs) }} onClick={onChoose} {...tip(...lines)} />
        ))}
      </div>
      {hover && <Tip lines={describe(index!)} x={hover.x} y={hover.y} />}
    </div>
  );
}

const STEPS_OF_KEY: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -12,
  PageUp: 12,
  Home: -KEY_STEPS,
  End: KEY_STEPS,
};
