import { useState } from 'react';
import { signIn } from '../api/secret';
import { Field, Form } from '../ui/fields';
import { Alert } from '../ui/notice';
import logo from './logo.svg';

export function SignIn({ refusal }: { refusal?: string }) {
  const [secret, setSecret] = useState('');
  return (
    <main className="centred">
      <Form className="panel sign-in" onSubmit={() => signIn(secret)}>
        <img src={logo} alt="" width={40} height={40} />
        <div>
          <h1>Sign in to Tidemark</h1>
          <p className="note">Your key stays in this tab and is forgotten when you close it.</p>
        </div>
        <Field label="API key">
          <input
            type="password"
            autoComplete="off"
            autoFocus
            required
            value={secret}
            onChange={(event) => setSecret(event.target.value)}
          />
        </Field>
        <Alert>{refusal}</Alert>
        <button className="primary">Sign in</button>
        <p className="note">
          To make a key, run <code>tidemark key create me --scope ADMIN</code>
        </p>
      </Form>
    </main>
  );
}
