-- Derived data: emptying these tables changes no answer.

-- A key's state for one window of time. A key's windows tile all of time, and together they hold its
-- events up to the `position` of the last one.
CREATE TABLE snapshots (
  start_ms bigint NOT NULL,
  end_ms bigint NOT NULL,
  position bigint NOT NULL,
  -- The window's opening state holds at every mark from this position to the key's.
  opened_at bigint NOT NULL,
  org integer NOT NULL,
  fold text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  state bytea NOT NULL,
  PRIMARY KEY (org, key, fold, start_ms)
) WITH (toast_tuple_target = 8160);
ALTER TABLE snapshots ALTER state SET STORAGE EXTERNAL;

-- How far the builder has read for each kind of derived data. Locking a row is the lease to build it.
CREATE TABLE progress (
  org integer NOT NULL,
  derivation text COLLATE "C" NOT NULL,
  position bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (org, derivation)
);
