import { Component, type ReactNode } from 'react';
import type { Scope } from '../api/session';
import { Icon, type IconName } from './icon';

/** Stands where content would be, and says why there is none. */
export function Notice(props: { title: string; icon?: IconName; role?: string; children?: ReactNode }) {
  return (
    <div className="notice" role={props.role}>
      <Icon name={props.icon ?? 'tide'} />
      <h3>{props.title}</h3>
      {props.children && <div className="note">{props.children}</div>}
    </div>
  );
}

export const Failure = ({ error, retry }: { error: Error; retry: () => void }) => (
  <Notice title="This could not be loaded" icon="warning" role="alert">
    <p>{error.message}</p>
    <button onClick={retry}>Try again</button>
  </Notice>
);

export const NeedsScope = ({ scope }: { scope: Scope }) => (
  <Notice title="Your key cannot see this" icon="key">
    It needs the scope <code>{scope}</code>.
  </Notice>
);

export const Alert = ({ children }: { children?: string }) =>
  children ? (
    <p className="alert" role="alert">
      {children}
    </p>
  ) : null;

export const Skeleton = ({ height }: { height: number }) => (
  <div className="skeleton" style={{ height }} role="status" aria-label="Loading" aria-busy />
);

/** Keeps a view that fails, or whose code cannot be fetched, from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
