import { connect, type Database } from './database.js';
import { migrate } from './migrate.js';

export interface DatabaseOptions {
  databaseUrl?: string;
  /** The folder of the embedded database, which is used when there is no URL. */
  dataDir: string;
  poolSize?: number;
}

/** Connects, starting the embedded database if need be, and migrates. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const database = await reachDatabase(options);
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** The same, but leaves the schema as it is. */
export async function reachDatabase({ databaseUrl, dataDir, poolSize }: DatabaseOptions): Promise<Database> {
  if (databaseUrl) return connect(databaseUrl, { poolSize });

  const { EmbeddedPostgres } = await import('./embedded/embedded-postgres.js');
  const embedded = await EmbeddedPostgres.join(dataDir);
  try {
    const database = await connect(embedded.url, { poolSize });
    const closePool = database.close.bind(database);
    database.close = () => closePool().finally(() => embedded.leave());
    return database;
  } catch (error) {
    await embedded.leave();
    throw error;
  }
}
