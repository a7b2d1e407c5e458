-- Stock windows are stored as narrow columns. The builder writes them again, and reads replay until it has.
DELETE FROM snapshots WHERE fold = 'stock';
UPDATE progress SET position = 0 WHERE derivation = 'stock';
