import { writeFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { schema } from '../dist/resolvers/schema.js';

writeFileSync('schema.graphql', `${printSchema(schema)}\n`);
