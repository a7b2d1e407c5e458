/** Two code units and a place must fit in the 53 bits that a number holds exactly. */
export const MOST_IDS = 2 ** 21;

/**
 * The places of some distinct ids in the order of `compareText`. It sorts numbers made of two code units at a
 * time, which for a million ids is several times quicker than comparing the strings.
 */
export function idOrder(ids: readonly string[]): Uint32Array {
  const places = Uint32Array.from(ids.keys());
  const keys = new Float64Array(ids.length);
  /** True when no id goes on past these two code units. */
  const fillKeys = (from: number, to: number, offset: number) => {
    let ended = true;
    for (let index = from; index < to; index++) {
      const id = ids[places[index]];
      keys[index] = (rank(id, offset) * 2 ** 16 + rank(id, offset + 1)) * MOST_IDS + places[index];
      ended &&= id.length <= offset + 2;
    }
    return ended;
  };
  const refine = (from: number, to: number, offset: number) => {
    const ended = fillKeys(from, to, offset);
    keys.subarray(from, to).sort();
    for (let start = from, end = from; start < to; start = end) {
      const prefix = Math.floor(keys[start] / MOST_IDS) * MOST_IDS;
      for (; end < to && keys[end] < prefix + MOST_IDS; end++) places[end] = keys[end] - prefix;
      if (end - start > 1 && !ended) refine(start, end, offset + 2);
    }
  };
  refine(0, ids.length, 0);
  return places;
}

/** 0 past the end, since ids hold no NUL. Surrogates move above the other code units, as their code points are. */
function rank(id: string, offset: number): number {
  const unit = offset < id.length ? id.charCodeAt(offset) : 0;
  return unit < 0xd800 ? unit : unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}
