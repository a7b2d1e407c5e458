import { useState } from 'react';
import { ask } from '../../api/client';
import { useSession, type Scope } from '../../api/session';
import { useAction, useQuery, type Document } from '../../api/use-query';
import { minute, number } from '../../format';
import { Dialog } from '../../ui/dialog';
import { Badge } from '../../ui/figures';
import { Alert, Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Table } from '../../ui/table';
import { NewKey } from './new-key';

interface ApiKey {
  readonly id: string;
  readonly name: string;
  readonly scopes: Scope[];
  readonly costPerMinute: number | null;
  readonly expiresAt: string | null;
  readonly revokedAt: string | null;
  readonly lastUsedAt: string | null;
}

const KEYS: Document<{ apiKeys: ApiKey[] }> = `query Keys {
  apiKeys { id name scopes costPerMinute expiresAt revokedAt lastUsedAt }
}`;

export function KeysView() {
  const { viewer } = useSession();
  const keys = useQuery(KEYS, {});
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<ApiKey>();
  const create = (
    <button className="primary" onClick={() => setCreating(true)}>
      New key
    </button>
  );
  return (
    <>
      <Panel title="Keys" note="A secret is shown once, when its key is made" actions={create} query={keys}>
        {({ apiKeys }) =>
          apiKeys.length === 0 ? (
            <Notice title="No keys yet" icon="key" />
          ) : (
            <Table
              rows={apiKeys}
              rowClass={({ revokedAt }) => !!revokedAt && 'withdrawn'}
              columns={[
                {
                  title: 'Name',
                  cell: ({ id, name }) => (
                    <span className="row">
                      <strong className="what">{name}</strong>
                      {id === viewer.id && <Badge tone="accent">This key</Badge>}
                    </span>
                  ),
                },
                {
                  title: 'Scopes',
                  cell: ({ scopes }) => (
                    <span className="row">
                      {scopes.map((scope) => (
                        <code key={scope}>{scope}</code>
                      ))}
                    </span>
                  ),
                },
                { title: 'Status', cell: statusOf },
                {
                  title: 'Last used',
                  minor: true,
                  cell: ({ lastUsedAt }) => (lastUsedAt ? minute(lastUsedAt) : 'Never'),
                },
                {
                  title: 'Cost a minute',
                  minor: true,
                  numeric: true,
                  cell: ({ costPerMinute }) => (costPerMinute === null ? 'No limit' : number(costPerMinute)),
                },
                {
                  title: '',
                  numeric: true,
                  cell: (key) =>
                    !key.revokedAt && (
                      <button className="quiet" onClick={() => setRevoking(key)}>
                        Revoke
                      </button>
                    ),
                },
              ]}
            />
          )
        }
      </Panel>
      {creating && <NewKey onCreated={keys.reload} onClose={() => setCreating(false)} />}
      {revoking && (
        <Revoke apiKey={revoking} onRevoked={keys.reload} onClose={() => setRevoking(undefined)} />
      )}
    </>
  );
}

function statusOf({ revokedAt, expiresAt }: ApiKey) {
  if (revokedAt) return <Badge tone="bad">Revoked</Badge>;
  if (expiresAt && Date.parse(expiresAt) <= Date.now()) return <Badge tone="amber">Expired</Badge>;
  return <Badge tone="good">{expiresAt ? `Until ${minute(expiresAt)}` : 'Active'}</Badge>;
}

function Revoke({
  apiKey,
  onRevoked,
  onClose,
}: {
  apiKey: ApiKey;
  onRevoked: () => void;
  onClose: () => void;
}) {
  const own = useSession().viewer.id === apiKey.id;
  const { run, busy, error } = useAction();
  const revoke = async () => {
    await ask('mutation ($id: ID!) { revokeApiKey(id: $id) { id } }', { id: apiKey.id });
    onRevoked();
    onClose();
  };
  return (
    <Dialog title={`Revoke “${apiKey.name}”?`} onClose={onClose}>
      <p>
        Its next request will fail and its subscriptions will close. This cannot be undone.
        {own && ' You are signed in with this key, so you will be signed out.'}
      </p>
      <Alert>{error?.message}</Alert>
      <footer className="row">
        <button onClick={onClose}>Keep it</button>
        <button className="danger" disabled={busy} onClick={() => run(revoke)}>
          Revoke key
        </button>
      </footer>
    </Dialog>
  );
}
