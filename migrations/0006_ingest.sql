-- Each run of `tidemark import` that recorded something. A run that finishes an interrupted one shares its row.
CREATE TABLE imports (
  org integer NOT NULL,
  import integer NOT NULL,
  started_ms bigint NOT NULL,
  source text NOT NULL,
  -- The kind of a table's rows, and the zone of its local times. Null for JSON Lines.
  kind text,
  time_zone text,
  -- Whether ids were made from the rows, and not given in the file.
  row_ids boolean NOT NULL,
  -- A digest of the file and its mapping. Null for a stream, which cannot be run again.
  fingerprint text,
  state text NOT NULL DEFAULT 'unfinished' CHECK (state IN ('unfinished', 'done', 'undoing', 'undone')),
  events bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (org, import)
);

-- The stretches of the log that an import wrote: positions above `after`, up to and including `through`.
CREATE TABLE import_spans (
  org integer NOT NULL,
  import integer NOT NULL,
  after bigint NOT NULL,
  through bigint NOT NULL,
  PRIMARY KEY (org, import, after)
);

-- Messages from a broker that could not be recorded, as they arrived.
CREATE TABLE set_aside_messages (
  org integer NOT NULL,
  stream text COLLATE "C" NOT NULL,
  sequence bigint NOT NULL,
  -- A stream that is made again counts from 1 again, so the sequence alone does not identify a message.
  published_ms bigint NOT NULL,
  subject text NOT NULL,
  payload bytea NOT NULL,
  reason text NOT NULL,
  PRIMARY KEY (org, published_ms, stream, sequence)
);
