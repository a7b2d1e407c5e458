-- Only the SHA-256 of a secret is kept. A secret is 192 random bits, so it needs no salt or slow hash.
CREATE TABLE api_keys (
  org integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  secret_hash bytea NOT NULL,
  scopes text[] NOT NULL,
  cost_per_minute integer,
  created_ms bigint NOT NULL,
  expires_ms bigint,
  revoked_ms bigint,
  PRIMARY KEY (org, id),
  UNIQUE (org, secret_hash)
);

-- What all servers together have spent of a key's budget, in the minute that began at `window_ms`.
CREATE TABLE api_key_usage (
  org integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  budget bigint NOT NULL,
  window_ms bigint NOT NULL,
  spent bigint NOT NULL,
  last_used_ms bigint NOT NULL,
  PRIMARY KEY (org, id)
) WITH (fillfactor = 50);
