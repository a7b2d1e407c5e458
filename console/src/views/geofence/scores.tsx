import { useQuery } from '../../api/use-query';
import { area, counted, day, greatest, number, percent } from '../../format';
import { Facts, Meter, toned } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { rangeOf, type Days } from '../../ui/time-fields';
import { EVALUATION, type Evaluation, type EvaluationVariables } from './queries';

interface Props {
  readonly days: Days;
  readonly question: Omit<EvaluationVariables, 'range'>;
  readonly linkOf: (shipment: string) => string;
}

/** Learned fences and plain circles, side by side on the same stops. */
export function Scores({ days, question, linkOf }: Props) {
  const evaluation = useQuery(EVALUATION, { ...question, range: rangeOf(days) });
  const note = `Shipments from ${day(days.first)} to ${day(days.last)}, against fences learned before then`;
  return (
    <Panel title="Fences against circles" note={note} query={evaluation}>
      {({ geofenceEvaluation: found }) =>
        found.stops === 0 ? (
          <Notice title="No shipment with a stop began on these days" />
        ) : (
          <>
            <ScoreCards found={found} linkOf={linkOf} />
            <p className="note">
              {counted(found.shipments, 'shipment')} with {counted(found.stops, 'stop')}.{' '}
              {found.fencedStops < found.stops &&
                `For ${number(found.stops - found.fencedStops)} there was no fence yet, so a circle stood in.`}
            </p>
          </>
        )
      }
    </Panel>
  );
}

function ScoreCards({ found, linkOf }: { found: Evaluation; linkOf: Props['linkOf'] }) {
  const scores = [found.learned, ...found.circles];
  const largest = greatest(scores, (score) => score.meanAreaSquareMeters ?? 0, 1);

  return (
    <div className="scores">
      {scores.map((score, nth) => {
        const {
          stopRecall,
          outOfOrderShipments: wrong,
          meanAreaSquareMeters: size,
          failingShipments,
        } = score;
        const tone = nth === 0 ? 'accent' : 'amber';
        const title = nth === 0 ? 'Learned fences' : `${number(score.circleMeters)} m circles`;
        return (
          <article key={nth} aria-label={title} style={toned(tone)}>
            <h3>{title}</h3>
            <Facts
              facts={{
                'Stops detected': <Meter tone={tone} share={stopRecall} text={percent(stopRecall, 1)} />,
                'Out of order': <Meter tone={tone} share={wrong / found.shipments} text={number(wrong)} />,
                'Mean area': <Meter tone={tone} share={(size ?? 0) / largest} text={area(size)} />,
              }}
            />
            <p className="row note">
              {failingShipments.length === 0 ? 'No shipment fails' : 'Fails on'}
              {failingShipments.map((id) => (
                <a key={id} href={linkOf(id)}>
                  {id}
                </a>
              ))}
            </p>
          </article>
        );
      })}
    </div>
  );
}
