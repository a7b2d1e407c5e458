import { linkTo } from '../address';
import { signOut } from '../api/secret';
import { useSession } from '../api/session';
import { Icon, IconButton } from '../ui/icon';
import logo from './logo.svg';
import { SECTIONS, type Section } from './sections';
import { chooseTheme, useTheme } from './theme';

export function Sidebar({ current }: { current: Section }) {
  const { organisation, viewer, can } = useSession();
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <aside className="sidebar">
      <a className="brand" href="#">
        <img src={logo} alt="" width={26} height={26} />
        Tidemark
      </a>
      <nav aria-label="Sections">
        {SECTIONS.filter(({ scope }) => !scope || can(scope)).map((section) => (
          <a
            key={section.title}
            href={linkTo(section.views[0].id)}
            aria-current={section === current ? 'page' : undefined}
          >
            <Icon name={section.icon} />
            {section.title}
          </a>
        ))}
      </nav>
      <footer>
        <dl>
          <dt>Organisation</dt>
          <dd>{organisation.name}</dd>
          <dt>Key</dt>
          <dd>{viewer.name}</dd>
          <dt>Times in</dt>
          <dd>{organisation.timeZone}</dd>
        </dl>
        <div className="row">
          <IconButton icon={other} label={`Use the ${other} theme`} onClick={() => chooseTheme(other)} />
          <IconButton icon="leave" label="Sign out" onClick={() => signOut()} />
        </div>
      </footer>
    </aside>
  );
}
