import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { badInput, shown } from '../../engine/refusal.js';
import type { Bytes } from './bytes.js';

export const ENCODING_ADVICE = 'Name its encoding, as in --encoding windows-1252, or save it as UTF-8.';

/**
 * Decodes by the byte-order mark, else as `label` says. Bytes that do not fit are refused. `byLine` first hands
 * over the lines before them, which costs a call for each line.
 */
export async function* decodeText(bytes: Bytes, label = 'utf-8', byLine = false): AsyncGenerator<string> {
  if ((normalizeEncoding(label) ?? 'replacement') === 'replacement') {
    throw badInput(`--encoding ${shown(label)} is unknown; give one such as windows-1252 or utf-16le.`);
  }
  const decoder = new TextDecoder(getBOMEncoding(Buffer.from(bytes.magic, 'hex')) ?? label, { fatal: true });
  const misfit = () => badInput(`The file is not ${decoder.encoding.toUpperCase()} text. ${ENCODING_ADVICE}`);

  for await (const piece of bytes.pieces) {
    let text = '';
    try {
      for (let start = 0, end = 0; start < piece.length; start = end) {
        end = (byLine && piece.indexOf('\n', start) + 1) || piece.length;
        text += decoder.decode(piece.subarray(start, end), { stream: true });
      }
    } catch {
      yield text;
      throw misfit();
    }
    yield text;
  }
  try {
    decoder.decode();
  } catch {
    throw misfit();
  }
}
