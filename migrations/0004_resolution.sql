-- Derived data: emptying this table changes no answer.

-- Versions of cases, and of the attributes of the keys that cases mention, as blocks of packed columns
-- (src/engine/resolution/blocks). The row with the nil id is no block: its `latest` is the position up to
-- which the others hold every change.
CREATE TABLE case_blocks (
  id uuid NOT NULL,
  part bigint NOT NULL DEFAULT 0,
  first bigint NOT NULL DEFAULT 0,
  last bigint NOT NULL DEFAULT 0,
  earliest bigint NOT NULL DEFAULT 0,
  latest bigint NOT NULL,
  -- When the block was merged into another. It stays a while for queries that are already reading it.
  retired_ms bigint,
  org integer NOT NULL,
  rows integer NOT NULL DEFAULT 0,
  sign smallint NOT NULL DEFAULT 0,
  name text COLLATE "C" NOT NULL DEFAULT '',
  -- Column n is the bytes of `data` from edges[n] up to edges[n + 1].
  edges integer[] NOT NULL DEFAULT '{}',
  data bytea NOT NULL DEFAULT '',
  PRIMARY KEY (org, id)
);
-- Left uncompressed, a value can be read in slices, so a query reads only the columns that it needs.
ALTER TABLE case_blocks ALTER data SET STORAGE EXTERNAL;
CREATE INDEX case_blocks_by_part ON case_blocks (org, name, part) WHERE retired_ms IS NULL;
CREATE INDEX case_blocks_retired ON case_blocks (org, retired_ms) WHERE retired_ms IS NOT NULL;
