export type Promised =
  | "Exposure"
  | "No dropped request"
  | "Capacity"
  | "Hand-back"
  | "Crash-only"
  | "Safe without us"
  | "Evidence"
  | "Truth"
  | "Every release ends";

/** A check fails by throwing this. */
export class Violation extends Error {
  constructor(
    readonly promise: Promised,
    detail: string,
  ) {
    super(`${promise}: ${detail}`);
  }
}
