import { go, useAddress } from '../../address';

import { useSession } from '../../api/session';
import { useQuery } from '../../api/use-query';
import { duration, number, second, seconds, words } from '../../format';
import { Badge, Facts, toned } from '../../ui/figures';
import { KeyPicker } from '../../ui/key-picker';
import { NeedsScope, Notice } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Card, Panel } from '../../ui/panel';
import { Status } from './case-list';
import { caseQuery, findCase, NO_CASES, type Case, type Message } from './queries';

export function CaseView() {
  const id = useAddress().text('id');
  return (
    <Opening find={async () => id ?? findCase()} lacking={NO_CASES}>
      {(first) => <OneCase id={id ?? first} />}
    </Opening>
  );
}

function OneCase({ id }: { id: string }) {
  const query = useQuery(caseQuery(useSession().can('EVENTS_READ')), { id });
  const found = query.value?.data.case;
  return (
    <>
      <div className="toolbar">
        <KeyPicker subject="CASE" label="Case" value={id} onChange={(id) => go({ id })} />
      </div>
      <div className="columns narrow-last">
        <Panel title={id} note="Every stream’s messages, in time order" query={query} height={320}>
          {({ case: shown }) => {
            if (!shown) return <Notice title="This case has no messages" />;
            return shown.messages ? (
              <Timeline messages={shown.messages} />
            ) : (
              <NeedsScope scope="EVENTS_READ" />
            );
          }}
        </Panel>
        {found && (
          <Card title="Summary">
            <Facts facts={factsOf(found)} />
          </Card>
        )}
      </div>
    </>
  );
}

function Timeline({ messages }: { messages: Message[] }) {
  return (
    <ol className="timeline">
      {messages.map(({ at, voided, body: { handler, agent, channel, outcome, text } }, nth) => (
        <li
          key={nth}
          className={voided ? 'withdrawn' : undefined}
          style={toned(handler === 'ROBOT' ? 'violet' : 'accent')}
        >
          <header className="row">
            <strong>{words(handler)}</strong>
            {agent && <span>{agent}</span>}
            {channel && <Badge>{channel}</Badge>}
            {outcome && <Status status={outcome} />}
            <time className="note" dateTime={at}>
              {nth > 0 && `${duration(Date.parse(at) - Date.parse(messages[nth - 1].at))} later · `}
              {second(at)}
            </time>
          </header>
          {text && <p className="what">{text}</p>}
        </li>
      ))}
    </ol>
  );
}

const factsOf = (found: Case) => ({
  Status: <Status status={found.status} />,
  Began: second(found.start),
  'Time to resolve': seconds(found.durationSeconds),
  Route: words(found.route),
  Transfers: number(found.transfers),
  Reopened: found.reopened ? 'Yes' : 'No',
  'First channel': found.channel,
  Region: found.region,
  Product: found.productCategory,
  Problem: found.problemCategory,
  Agent: found.agent,
  Seller: found.seller,
});
