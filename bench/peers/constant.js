// The most that any server on node:http could do: it reads each request and answers with the same few bytes.
import { createServer } from 'node:http';

const ANSWER = JSON.stringify({ data: { inventory: { available: 0 } } });
const HEADERS = { 'content-type': 'application/json', 'content-length': ANSWER.length };

let waiting = [];

/** Answering in groups, as Tidemark does, is a little quicker than answering each at once. */
function answerAll() {
  for (const response of waiting) response.writeHead(200, HEADERS).end(ANSWER);
  waiting = [];
}

createServer((request, response) => {
  request.resume();
  if (waiting.push(response) === 1) setImmediate(answerAll);
}).listen(Number(process.argv[2]), '127.0.0.1');
