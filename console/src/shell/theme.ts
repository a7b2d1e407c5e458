import { createStore } from '../store';

export type Theme = 'light' | 'dark';

const STORED_AS = 'tidemark.theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (system.matches ? 'dark' : 'light');
const current = createStore<Theme>('light');

export const useTheme = current.use;

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  if (theme === systemTheme()) localStorage.removeItem(STORED_AS);
  else localStorage.setItem(STORED_AS, theme);
  apply();
}

/** A colour token's value in the present theme, for what is drawn on a canvas. */
export function colourOf(token: string, opacity = 1): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/[\d.]+/g)!;
  probe.remove();
  return `rgb(${channels.slice(0, 3).join(' ')} / ${opacity})`;
}

function apply(): void {
  const stored = localStorage.getItem(STORED_AS);
  const theme = stored === 'light' || stored === 'dark' ? stored : systemTheme();
  document.documentElement.style.colorScheme = theme;
  current.set(theme);
}

system.addEventListener('change', apply);
apply();
