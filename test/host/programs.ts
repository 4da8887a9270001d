import { spawnSync } from 'node:child_process';
import type { TestContext } from 'vitest';

/** A program that not every machine has: the one that a variable names, or else the one on PATH. Without it, skips. */
export function program({ skip }: TestContext, name: string, variable?: string): string {
  const named = variable && process.env[variable];
  if (named) return named;
  const absent = spawnSync(name, ['--version']).error !== undefined;
  skip(absent, `${name} is not on PATH${variable ? `, and ${variable} names none` : ''}`);
  return name;
}
