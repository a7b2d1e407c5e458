import { SaxesParser } from 'saxes';
import { overLimit } from '../../engine/refusal.js';

/** The parser holds a text until its tag closes, so the limit on a row would come too late for a vast one. */
const MOST_CHARACTERS_IN_A_TAG = 2 ** 26;

export interface XmlHandlers {
  /** Names come without their prefix, which varies with the program that wrote the file. */
  open?: (name: string, attributes: Record<string, string | undefined>) => void;
  text?: (text: string) => void;
  close?: (name: string) => void;
}

/** Parses XML as it streams, and pauses after each piece so that the caller can hand on what it has gathered. */
export async function* parseXml(
  texts: AsyncIterable<string>,
  { open, text, close }: XmlHandlers,
): AsyncGenerator<void> {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  if (open) parser.on('opentag', ({ name, attributes }) => open(local(name), attributes));
  let unclosed = 0;
  parser.on('closetag', ({ name }) => {
    unclosed = 0;
    close?.(local(name));
  });
  if (text) parser.on('text', text);
  if (text) parser.on('cdata', text);
  for await (const piece of texts) {
    unclosed += piece.length;
    if (unclosed > MOST_CHARACTERS_IN_A_TAG)
      throw overLimit('A cell has too many characters', MOST_CHARACTERS_IN_A_TAG);
    parser.write(piece);
    yield;
  }
  parser.close();
}
