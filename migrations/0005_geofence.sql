-- Leads from a location to the shipments that stop there.
CREATE INDEX events_stops ON events (org, ((body ->> 'location') COLLATE "C"), key) WHERE kind = 'stop';

-- Derived data: emptying these tables changes no answer.

-- The first and last time of every ping ever recorded for a shipment, voided ones too. Whatever the mark,
-- the shipment's first ping lies within them.
CREATE TABLE shipment_spans (
  first_ms bigint NOT NULL,
  last_ms bigint NOT NULL,
  org integer NOT NULL,
  shipment text COLLATE "C" NOT NULL,
  PRIMARY KEY (org, shipment)
);
CREATE INDEX shipment_spans_by_time ON shipment_spans (org, last_ms);

-- The fence last learned for a location under the organisation's settings.
CREATE TABLE fences (
  -- It was learned at this mark, and is the same for every instant from `start_ms` up to `end_ms`.
  position bigint NOT NULL,
  start_ms bigint NOT NULL,
  end_ms bigint NOT NULL,
  org integer NOT NULL,
  location text COLLATE "C" NOT NULL,
  -- A digest of the address, the search radius and the neighbours' addresses.
  site text NOT NULL,
  settings json NOT NULL,
  learned json NOT NULL,
  PRIMARY KEY (org, location)
);
