-- Times are milliseconds since 1970. Keys compare byte by byte, whatever the database's locale.
-- Every table's primary key starts with the organisation, so that Citus can distribute by it.

CREATE TABLE organisations (
  org integer PRIMARY KEY,
  name text COLLATE "C" NOT NULL,
  settings jsonb NOT NULL DEFAULT '{}',
  -- Changes with the settings or an API key, which tells servers to read them again. It is a time and
  -- not a counter, so that a restored database does not repeat a value with another meaning.
  version bigint NOT NULL DEFAULT 1,
  -- The head of the log. Updating this row is the lock that puts writers in order.
  position bigint NOT NULL DEFAULT 0,
  recorded_ms bigint NOT NULL DEFAULT 0,
  -- Someone has been told what was known at this instant, so later events are recorded after it.
  sealed_ms bigint NOT NULL DEFAULT 0,
  has_early_voids boolean NOT NULL DEFAULT false
) WITH (fillfactor = 10);

-- The log. It has no foreign key, which would cost a lookup for each row.
CREATE TABLE events (
  position bigint NOT NULL,
  recorded_ms bigint NOT NULL,
  at_ms bigint,
  org integer NOT NULL,
  kind text COLLATE "C" NOT NULL,
  -- A void that took effect has the subject, key and time of its target, and its position in `voids`.
  subject text COLLATE "C",
  key text COLLATE "C",
  id text COLLATE "C" NOT NULL,
  body json NOT NULL,
  voids bigint,
  -- The one column that is ever updated: once, by the transaction that appends the void.
  voided_by bigint,
  PRIMARY KEY (org, position),
  CONSTRAINT events_id UNIQUE (org, id)
);
CREATE INDEX events_by_key ON events (org, key, subject, position);
-- Finds a key's descriptions without wading through its history.
CREATE INDEX events_timeless ON events (org, subject, key, position) WHERE at_ms IS NULL;

-- Voids whose target has not arrived, with the domains that their API key could write.
CREATE TABLE early_voids (
  org integer NOT NULL,
  target text COLLATE "C" NOT NULL,
  position bigint NOT NULL,
  domains text[] NOT NULL,
  PRIMARY KEY (org, target, position)
);

-- Every key that an event has named, and the first position that did.
CREATE TABLE keys (
  position bigint NOT NULL,
  org integer NOT NULL,
  subject text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  PRIMARY KEY (org, subject, key) INCLUDE (position)
);
