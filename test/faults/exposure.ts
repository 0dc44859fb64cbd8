import type { LoadAnswer } from "../../src/playground/load.ts";

/** Long enough to tell a step's share from the share by pod count, and short enough to catch a second of it. */
const WINDOW = 50;
/** The gateway starts its weighted round robin again whenever a route changes. */
const SLACK = 4;

export interface Allowance {
  percent: number;
  /** When the step was approved. Until then, no more than this is allowed. */
  until: number;
}

/** Each way in which a version's share of the requests did not keep to the steps. */
export function trafficBreaches(answers: LoadAnswer[], version: string, allowances: Allowance[]): string[] {
  const inOrder = answers.toSorted((a, b) => a.at - b.at);
  return allowances.flatMap(({ percent, until }, index) => {
    const hits = inOrder.filter(({ at }) => at < until).map((answer) => answer.version === version);
    const counts = hits.map((_, start) => hits.slice(start, start + WINDOW).filter(Boolean).length);
    const peak = Math.max(0, ...counts);
    if (peak > (percent / 100) * WINDOW + SLACK)
      return `${version} answered ${peak} of ${WINDOW} requests in a row, where step ${index + 1} allows ${percent}%`;
    const last = index === allowances.length - 1;
    return last && peak === 0 ? `${version} got no request in any step` : [];
  });
}
