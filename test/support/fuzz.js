import fc from 'fast-check';

export const RUNS = { seed: 20270102, numRuns: 2000 };

const characters = fc.oneof(
  fc.constantFrom(...'0123456789 +-:.,%_TZ\0\ud800'),
  fc.string({ unit: 'binary', maxLength: 1 }),
);

/** Good text with a few characters replaced, added or dropped, which gets further into a parser than noise does. */
export const mangled = (good) =>
  fc
    .tuple(good, fc.array(fc.tuple(fc.nat(), fc.nat(1), characters), { minLength: 1, maxLength: 3 }))
    .map(([text, edits]) =>
      edits.reduce((edited, [place, drop, added]) => {
        const index = place % (edited.length + 1);
        return edited.slice(0, index) + added + edited.slice(index + drop);
      }, text),
    );

/** What a parser gives, or undefined when it refuses the input. Any other error fails the test. */
export function orRefusal(parse) {
  try {
    return parse();
  } catch (error) {
    if (error.code === 'BAD_USER_INPUT') return undefined;
    throw error;
  }
}
