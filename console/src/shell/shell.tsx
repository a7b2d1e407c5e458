import { Suspense, useEffect, useRef } from 'react';
import { linkTo, useAddress } from '../address';
import { useSession } from '../api/session';
import { Boundary, NeedsScope, Skeleton } from '../ui/notice';
import { Tips } from '../ui/tips';
import { SECTIONS } from './sections';
import { Sidebar } from './sidebar';

export function Shell() {
  const { can } = useSession();
  const address = useAddress();
  const id = address.text('view');
  const section =
    SECTIONS.find(({ views }) => views.some((view) => view.id === id)) ??
    SECTIONS.find(({ scope }) => !scope || can(scope))!;
  const view = section.views.find((each) => each.id === id) ?? section.views[0];
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    document.title = `${[...new Set([view.title, section.title])].join(' · ')} · Tidemark`;
    scrollTo(0, 0);
  }, [view, section]);

  return (
    <div className="shell">
      <button className="skip primary" onClick={() => main.current!.focus()}>
        Skip to content
      </button>
      <Sidebar current={section} />
      <main ref={main} tabIndex={-1}>
        <header className="page-head">
          <div>
            <h1>{section.title}</h1>
            <p className="note">{section.question}</p>
          </div>
          {section.views.length > 1 && (
            <nav className="tabs" aria-label={section.title}>
              {section.views.map((each) => (
                <a key={each.id} href={linkTo(each.id)} aria-current={each === view ? 'page' : undefined}>
                  {each.title}
                </a>
              ))}
            </nav>
          )}
        </header>
        <Boundary key={view.id}>
          <Suspense fallback={<Skeleton height={420} />}>
            {section.scope && !can(section.scope) ? <NeedsScope scope={section.scope} /> : <view.Component />}
          </Suspense>
        </Boundary>
      </main>
      <Tips />
    </div>
  );
}
