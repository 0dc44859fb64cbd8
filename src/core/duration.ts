const MINUTE_MS = 60_000;
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: MINUTE_MS, s: 1000, ms: 1 };

/** Reads a duration such as `1h30m`, whose form the caller has checked. */
export function millisecondsIn(text: string): number {
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

/** In the largest unit and the next, such as `3m20s` or `2d4h`. */
export function durationText(milliseconds: number): string {
  let left = Math.max(0, Math.round(milliseconds / 1000) * 1000);
  const units = Object.entries(UNIT_MS).filter(([, size]) => size <= left);
  const parts = units.slice(0, 2).map(([unit, size]) => {
    const amount = Math.floor(left / size);
    left -= amount * size;
    return amount > 0 ? `${amount}${unit}` : "";
  });
  return parts.join("") || "0s";
}

/** At least `1s`, and in whole minutes from `2m` on, so that a status message which counts down seldom changes. */
export function roughly(milliseconds: number): string {
  const unit = milliseconds < 2 * MINUTE_MS ? 1000 : MINUTE_MS;
  return durationText(Math.max(1, Math.round(milliseconds / unit)) * unit);
}
