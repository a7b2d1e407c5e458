import { useEffect, useState } from 'react';

/** Gives a mark in a chart a tip of several lines, which is also its name to a screen reader. */
export const tip = (...lines: string[]) => ({ 'data-tip': lines.join('\n'), 'aria-label': lines.join(', ') });

export function Tip({ lines, x, y }: { lines: readonly string[]; x: number; y: number }) {
  // The nearer to the right edge, the further the tip hangs to the left, so it never leaves the screen.
  const translate = `${(-100 * x) / innerWidth}% calc(-100% - 10px)`;
  return (
    <div className="tip" role="tooltip" style={{ left: x, top: y, translate }}>
      {lines.map((line, nth) => (
        <p key={nth}>{line}</p>
      ))}
    </div>
  );
}

/** Shows the tip of whatever is pointed at or focused. */
export function Tips() {
  const [shown, setShown] = useState<Parameters<typeof Tip>[0]>();
  useEffect(() => {
    const show = ({ type, target }: Event) => {
      const wanted = (type === 'pointerover' || type === 'focusin') && target instanceof Element;
      const mark = wanted ? target.closest<HTMLElement>('[data-tip]') : null;
      if (!mark) return setShown(undefined);
      const { left, width, top } = mark.getBoundingClientRect();
      setShown({ lines: mark.dataset.tip!.split('\n'), x: left + width / 2, y: top });
    };
    const listening = new AbortController();
    for (const type of ['pointerover', 'focusin', 'focusout', 'scroll', 'hashchange'])
      addEventListener(type, show, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return shown ? <Tip {...shown} /> : null;
}
