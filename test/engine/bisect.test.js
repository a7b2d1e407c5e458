import { countUpTo } from '../../src/engine/bisect.js';

test('counts as a plain filter does, at every length, with ties, and ignores what lies past the length', () => {
  const values = Array.from({ length: 300 }, (_, index) => Math.floor(index / 3));
  const wanted = Array.from({ length: 102 }, (_, index) => index - 1);
  for (let length = 0; length <= values.length; length++) {
    const plain = wanted.map((value) => values.slice(0, length).filter((each) => each <= value).length);
    expect(wanted.map((value) => countUpTo(values, value, length))).toEqual(plain);
  }
});
