const PATHS = {
  box: 'M10 2.5 17 6v8l-7 3.5L3 14V6zM3 6l7 3.5L17 6M10 9.5v8',
  clock: 'M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM10 6v4l2.8 1.8',
  chat: 'M4.5 3.5h11A1.5 1.5 0 0 1 17 5v7.5a1.5 1.5 0 0 1-1.5 1.5H9l-3.5 3v-3h-1A1.5 1.5 0 0 1 3 12.5V5a1.5 1.5 0 0 1 1.5-1.5zM7.3 8.8l2 2 3.5-3.8',
  pin: 'M10 17.5s5.5-4.7 5.5-9.5a5.5 5.5 0 0 0-11 0c0 4.8 5.5 9.5 5.5 9.5zM10 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  download: 'M10 3v9.5M6 9l4 4 4-4M3.5 14v2.5h13V14',
  key: 'M6.5 10a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM9 11l7.5-7.5M14 6l2.5 2.5M11.7 8.3l1.8 1.8',
  code: 'M6.5 6l-4 4 4 4M13.5 6l4 4-4 4M11.3 4 8.7 16',
  light:
    'M10 6.8a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4zM10 2v1.5M10 16.5V18M2 10h1.5M16.5 10H18M4.3 4.3l1.1 1.1M14.6 14.6l1.1 1.1M4.3 15.7l1.1-1.1M14.6 5.4l1.1-1.1',
  dark: 'M16.5 11.8A7 7 0 0 1 8.2 3.5a7 7 0 1 0 8.3 8.3z',
  leave: 'M8 3.5H4v13h4M8.5 10H17M13.5 6.5 17 10l-3.5 3.5',
  search: 'M9 4a5 5 0 1 0 0 10A5 5 0 0 0 9 4zM12.8 12.8 16.5 16.5',
  back: 'M12 5l-5 5 5 5',
  forward: 'M8 5l5 5-5 5',
  close: 'M5.5 5.5l9 9M14.5 5.5l-9 9',
  warning: 'M10 3 2.5 16.5h15zM10 8.5v3.5M10 14.2v.1',
  tide: 'M2 8c2.7-3 5.3 3 8 0s5.3 3 8 0M2 13c2.7-3 5.3 3 8 0s5.3 3 8 0',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg className="icon" viewBox="0 0 20 20" aria-hidden>
    <path d={PATHS[name]} />
  </svg>
);

export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}) {
  const { icon, label, ...button } = props;
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
