// A process that joins the embedded database in a folder, optionally as another user, until its input ends.
import { text } from 'node:stream/consumers';
import { EmbeddedPostgres } from '../../../dist/store/embedded/embedded-postgres.js';

const [dataDir, uid] = process.argv.slice(2);
if (uid) {
  process.setgid(Number(uid));
  process.setuid(Number(uid));
}
try {
  const embedded = await EmbeddedPostgres.join(dataDir, { shared_buffers: '16MB' });
  console.log(embedded.url);
  await text(process.stdin);
  await embedded.leave();
} catch (error) {
  console.log(error.message);
}
