import { SaxesParser } from 'saxes';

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
  if (close) parser.on('closetag', ({ name }) => close(local(name)));
  if (text) parser.on('text', text);
  if (text) parser.on('cdata', text);
  for await (const piece of texts) {
    parser.write(piece);
    yield;
  }
  parser.close();
}
