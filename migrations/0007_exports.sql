-- The work of making one file. Several requests can share a run, and the row is also its place in the queue.
CREATE TABLE export_runs (
  org integer NOT NULL,
  -- The id of the request that started it.
  run text COLLATE "C" NOT NULL,
  -- Equal questions have equal fingerprints. Of requests that race to start the next generation, one wins.
  fingerprint text COLLATE "C" NOT NULL,
  generation bigint NOT NULL,
  report text NOT NULL,
  format text NOT NULL,
  question json NOT NULL,
  -- The mark that the file is read at, and the latest mark at which it is known to be still the answer.
  position bigint NOT NULL,
  clock_ms bigint NOT NULL,
  checked_position bigint NOT NULL,
  checked_clock_ms bigint NOT NULL,
  status text NOT NULL DEFAULT 'QUEUED',
  -- How many of its requests have not been cancelled.
  wanted integer NOT NULL DEFAULT 1,
  -- Each claim is a new attempt, and only the latest attempt can write.
  attempt integer NOT NULL DEFAULT 0,
  lease_ms bigint NOT NULL DEFAULT 0,
  -- How many attempts let their lease run out.
  losses integer NOT NULL DEFAULT 0,
  progress float8 NOT NULL DEFAULT 0,
  rows bigint NOT NULL DEFAULT 0,
  bytes bigint,
  error text,
  requested_ms bigint NOT NULL,
  finished_ms bigint,
  keep_ms bigint,
  -- Set once its chunks have been deleted.
  swept boolean NOT NULL DEFAULT false,
  PRIMARY KEY (org, run),
  UNIQUE (org, fingerprint, generation)
) WITH (fillfactor = 50);
CREATE INDEX export_runs_open ON export_runs (org, run) WHERE status IN ('QUEUED', 'RUNNING');
CREATE INDEX export_runs_unswept ON export_runs (org, run) WHERE NOT swept;
CREATE INDEX export_runs_swept ON export_runs (requested_ms) WHERE swept;

-- One request. Ids sort by time.
CREATE TABLE exports (
  org integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  run text COLLATE "C" NOT NULL,
  -- The id of the API key that asked.
  owner text COLLATE "C" NOT NULL,
  requested_ms bigint NOT NULL,
  cancelled boolean NOT NULL DEFAULT false,
  PRIMARY KEY (org, id)
);
CREATE INDEX exports_by_owner ON exports (org, owner, id);
CREATE INDEX exports_by_run ON exports (org, run);

-- A file, in compressed pieces. An attempt that was taken over keeps its own, which nobody reads.
CREATE TABLE export_chunks (
  org integer NOT NULL,
  run text COLLATE "C" NOT NULL,
  attempt integer NOT NULL,
  start bigint NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (org, run, attempt, start)
);
ALTER TABLE export_chunks ALTER bytes SET STORAGE EXTERNAL;

-- The few events through which the clock alone can change an answer: those dated after they were
-- recorded, and orders with no end.
CREATE INDEX events_on_the_clock ON events (org, at_ms)
  WHERE at_ms > recorded_ms OR (kind = 'order' AND body -> 'end' IS NULL);
