// Loaded with --import ahead of a command, to report the most memory that its process ever held.
import { isMainThread } from 'node:worker_threads';

if (isMainThread)
  process.on('exit', () => console.error(`peak kilobytes: ${process.resourceUsage().maxRSS}`));
