export const count = (amount: number, noun: string, plural = `${noun}s`) => `${amount} ${amount === 1 ? noun : plural}`;

/** The first few items and how many more there are. Agents' shells cut long output. */
export function some(items: readonly string[], most = 12, separator = ', '): string {
  return items.length <= most
    ? items.join(separator)
    : `${items.slice(0, most).join(separator)} and ${items.length - most} more`;
}

/** The first few lines, indented, and how many more there are. */
export function someLines(lines: readonly string[], most: number): string[] {
  const rest = lines.length > most ? [`…and ${lines.length - most} more`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `  ${line}`);
}

export const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;
