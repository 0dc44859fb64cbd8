import { z } from "zod";

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };

/** Such as `30s`, `10m` or `1h30m`. */
export const duration = z.string().regex(/^([0-9]{1,6}[smh]){1,3}$/);

export function millisecondsIn(text: string): number {
  const parts = [...text.matchAll(/(\d+)([smh])/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
}

/** To the nearest unit that a person would use. */
export function roughly(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 120) return `${seconds}s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
}
