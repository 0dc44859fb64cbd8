/* oxlint-disable no-restricted-globals -- These convert a given time, and read no clock. */

/** Milliseconds since the epoch as a Kubernetes timestamp, which has whole seconds. */
export function timestampOf(milliseconds: number): string {
  return `${exactTimestampOf(milliseconds).slice(0, -".000Z".length)}Z`;
}

export function exactTimestampOf(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function millisecondsOf(timestamp: string): number {
  return Date.parse(timestamp);
}
