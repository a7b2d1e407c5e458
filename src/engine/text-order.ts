/**
 * Orders text by code point, nulls last. PostgreSQL's "C" collation gives UTF-8 the same order;
 * JavaScript's `<` does not, because it puts surrogate pairs before U+E000 to U+FFFF.
 */
export function compareText(a: string | null | undefined, b: string | null | undefined): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) return a.codePointAt(index)! - b.codePointAt(index)!;
  }
  return a.length - b.length;
}
