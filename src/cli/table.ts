/** Prints rows in columns. Control characters are escaped, so a cell cannot steer the terminal. */
export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = [header, ...rows].map((row) => row.map((cell) => String(cell).replace(/\p{Cc}/gu, escape)));
  const widths = header.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column].length), 0),
  );
  for (const line of lines)
    console.log(
      line
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}
