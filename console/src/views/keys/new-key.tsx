import { useState } from 'react';
import { SCOPES } from '../../../../src/engine/log/scopes';
import { ask } from '../../api/client';
import type { Scope } from '../../api/session';
import { useAction } from '../../api/use-query';
import { addDays, iso, local } from '../../format';
import { CopyButton, Dialog } from '../../ui/dialog';
import { Checkbox, Field, Form, Group } from '../../ui/fields';
import { Alert } from '../../ui/notice';

const CREATE = `mutation ($name: String!, $scopes: [Scope!]!, $costPerMinute: Int, $expiresAt: Instant) {
  createApiKey(name: $name, scopes: $scopes, costPerMinute: $costPerMinute, expiresAt: $expiresAt) { secret }
}`;

export function NewKey({ onCreated, onClose }: { onCreated: () => void; onClose: () => void }) {
  const [draft, setDraft] = useState({ name: '', cost: '', lastDay: '' });
  const [scopes, setScopes] = useState<Scope[]>([]);
  const [secret, setSecret] = useState<string>();
  const { run, busy, error } = useAction();

  const create = async () => {
    const { createApiKey } = await ask<{ createApiKey: { secret: string } }>(CREATE, {
      name: draft.name,
      scopes,
      costPerMinute: draft.cost ? Number(draft.cost) : null,
      expiresAt: draft.lastDay ? iso(local(addDays(draft.lastDay, 1)).toMillis()) : null,
    });
    setSecret(createApiKey.secret);
    onCreated();
  };
  const bound = (name: keyof typeof draft) => ({
    value: draft[name],
    onChange: ({ target }: { target: HTMLInputElement }) => setDraft({ ...draft, [name]: target.value }),
  });

  return (
    <Dialog title={secret ? 'Copy the secret now' : 'New key'} onClose={onClose}>
      {secret ? (
        <>
          <p>The server keeps only a hash of it, so it cannot be shown again.</p>
          <pre className="secret">{secret}</pre>
          <footer className="row">
            <CopyButton text={secret} />
            <button className="primary" autoFocus onClick={onClose}>
              Done
            </button>
          </footer>
        </>
      ) : (
        <Form className="stack" onSubmit={() => run(create)}>
          <Field label="Name">
            <input required placeholder="Who or what will use it" {...bound('name')} />
          </Field>
          <Group label="Scopes" className="scopes">
            {SCOPES.map((scope) => (
              <Checkbox
                key={scope}
                label={scope}
                value={scopes.includes(scope)}
                onChange={(on) =>
                  setScopes(SCOPES.filter((each) => (each === scope ? on : scopes.includes(each))))
                }
              />
            ))}
          </Group>
          <div className="toolbar">
            <Field label="Cost a minute">
              <input type="number" min={1} placeholder="The default" {...bound('cost')} />
            </Field>
            <Field label="Last day, if it expires">
              <input type="date" {...bound('lastDay')} />
            </Field>
          </div>
          <Alert>{error?.message}</Alert>
          <footer className="row">
            <button className="primary" disabled={busy || scopes.length === 0}>
              Create key
            </button>
          </footer>
        </Form>
      )}
    </Dialog>
  );
}
