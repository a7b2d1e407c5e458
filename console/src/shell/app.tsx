import { credentials } from '../api/secret';
import { openSession, SessionContext } from '../api/session';
import { useLoad } from '../api/use-load';
import { Failure } from '../ui/notice';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export function App() {
  const { secret, refusal } = credentials.use();
  return secret ? <SignedIn key={secret} /> : <SignIn refusal={refusal} />;
}

function SignedIn() {
  const { value: session, error, reload } = useLoad('session', openSession);
  if (!session) {
    return (
      <main className="centred" aria-busy={!error}>
        {error && <Failure error={error} retry={reload} />}
      </main>
    );
  }
  return (
    <SessionContext.Provider value={session}>
      <Shell />
    </SessionContext.Provider>
  );
}
