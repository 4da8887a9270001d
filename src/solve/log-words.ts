export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function figure(value: number): number {
  return Number(value.toFixed(4));
}
