// Installs the dependencies when they are missing or older than the lock file, and builds.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...words) {
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...words], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedMs('node_modules/.package-lock.json') < changedMs('package-lock.json')) {
  npm('ci', '--include=dev', '--ignore-scripts', '--loglevel=error');
}
npm('run', '--silent', 'build');
