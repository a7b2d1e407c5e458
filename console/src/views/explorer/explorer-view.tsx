import { GraphiQL, type GraphiQLProps } from 'graphiql';
import 'graphiql/graphiql.css';
import { getOperationAST, OperationTypeNode, parse, print } from 'graphql';
import type { Client } from 'graphql-ws';
import { useEffect, useMemo } from 'react';
import { adjust, go, useAddress } from '../../address';
import { openSocket, post, type Operation } from '../../api/client';
import { useSession } from '../../api/session';
import { useAction } from '../../api/use-query';
import { useTheme } from '../../shell/theme';
import { Group } from '../../ui/fields';
import { Alert } from '../../ui/notice';
import { EXAMPLES, WELCOME } from './examples';
import './explorer.css';

type Fetcher = GraphiQLProps['fetcher'];

const fetcherOn =
  (socket: Client): Fetcher =>
  (operation, { documentAST } = {}) => {
    const kind = documentAST && getOperationAST(documentAST, operation.operationName)?.operation;
    return (
      kind === OperationTypeNode.SUBSCRIPTION ? socket.iterate(operation) : post(operation)
    ) as ReturnType<Fetcher>;
  };

export default function ExplorerView() {
  const address = useAddress();
  const { can } = useSession();
  const theme = useTheme();
  const socket = useMemo(openSocket, []);
  const fetcher = useMemo(() => fetcherOn(socket), [socket]);
  useEffect(() => () => void socket.dispose(), [socket]);
  const opening = useAction();
  const open = ({ query, variables }: Operation) =>
    go({ query: print(parse(query)), variables: JSON.stringify(variables, null, 2) });
  return (
    <>
      <Group label="Examples, filled in from your data">
        {EXAMPLES.filter(({ scope }) => can(scope)).map(({ title, build }) => (
          <button key={title} disabled={opening.busy} onClick={() => opening.run(() => build().then(open))}>
            {title}
          </button>
        ))}
      </Group>
      <Alert>{opening.error?.message}</Alert>
      <div className="panel explorer">
        <GraphiQL
          fetcher={fetcher}
          storage={sessionStorage}
          query={address.text('query') ?? WELCOME}
          variables={address.text('variables') ?? ''}
          onEditQuery={(query) => adjust({ query: query || ' ' })}
          onEditVariables={(variables) => adjust({ variables })}
          forcedTheme={theme}
          defaultEditorToolsVisibility="variables"
          isHeadersEditorEnabled={false}
          disableTabs
        />
      </div>
    </>
  );
}
