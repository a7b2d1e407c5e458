import type { CSSProperties, ReactNode } from 'react';
import { percent } from '../format';

/** A colour token. */
export type Tone = 'accent' | 'accent-soft' | 'amber' | 'violet' | 'good' | 'bad' | 'muted';

export const toned = (tone: Tone) => ({ '--tone': `var(--${tone})` }) as CSSProperties;

export const Stats = ({ children }: { children: ReactNode }) => <dl className="stats">{children}</dl>;

export const Stat = (props: { label: string; value: ReactNode; note?: ReactNode; tone?: Tone }) => (
  <div role="group" aria-label={props.label} style={props.tone && toned(props.tone)}>
    <dt>{props.label}</dt>
    <dd className="figure">{props.value}</dd>
    <dd className="note">{props.note}</dd>
  </div>
);

export const Facts = ({ facts }: { facts: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        value != null && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Badge = ({ tone = 'muted', children }: { tone?: Tone; children: ReactNode }) => (
  <span className="badge" style={toned(tone)}>
    {children}
  </span>
);

/** A share as a short bar, beside its figure. */
export const Meter = (props: { share: number | null; tone?: Tone; text?: string }) => (
  <span className="meter" style={toned(props.tone ?? 'accent')}>
    <span aria-hidden>
      <i style={{ width: percent(Math.min(1, props.share ?? 0), 1) }} />
    </span>
    <b>{props.text ?? percent(props.share)}</b>
  </span>
);

export type Swatch = 'line' | 'dashed' | 'solid' | 'wash' | 'dot' | 'ring' | 'diamond';

export const Legend = ({ items }: { items: (readonly [string, Tone, Swatch] | false)[] }) => (
  <ul className="legend" aria-label="Legend">
    {items.map(
      (item) =>
        item && (
          <li key={item[0]} style={toned(item[1])}>
            <i className={item[2]} />
            {item[0]}
          </li>
        ),
    )}
  </ul>
);
