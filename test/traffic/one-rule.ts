// The one rule for all routers: a split changes which Service answers a request, and nothing else about it.

import fc from "fast-check";
import { expect } from "vitest";
import { canonical } from "../../src/core/json.ts";
import * as generate from "./generators.ts";
import { type Naming, Network } from "./network.ts";
import { type Destination, meets, modifyHeaders, type Reader, type Request } from "./reader.ts";

export interface Subject extends Naming {
  /** It calls the canary `web-canary`, also where that is a subset. */
  reader: Reader;
  /** The user's objects in the namespace `shop`, as the API server stores them. Some rule leads to `web`. */
  objects: fc.Arbitrary<any[]>;
  splits?: fc.Arbitrary<any>;
  requests?: fc.Arbitrary<Request>;
  /** Requests that meet no match are shared by the step's weight. By default the matches win. */
  weightBesideMatches?: boolean;
  /** The least share of steps that the router must accept, so that refusing everything does not pass. */
  accepts: number;
  runs?: number;
}

const REQUESTS_PER_STEP = 40;

/** Walks generated objects through two generated steps and back. `SEED` and `RUNS` search further. */
export function expectOneRule(subject: Subject) {
  const { reader, objects, splits = generate.splits(), requests = generate.requests() } = subject;
  const seed = Number(process.env.SEED ?? 1);
  const numRuns = Number(process.env.RUNS ?? subject.runs ?? 300);
  const pool = fc.sample(requests, { numRuns: 10 * REQUESTS_PER_STEP, seed });
  const first = fc.nat(pool.length - REQUESTS_PER_STEP);
  const count = { steps: 0, accepted: 0, moved: 0 };

  const property = fc.property(objects, splits, splits, first, (...[given, one, other, from]) => {
    const network = new Network(given, subject);
    const original = network.objects;
    const sample = pool.slice(from, from + REQUESTS_PER_STEP);
    const before = sample.map((request) => reader(original, request));
    for (const split of [one, other]) {
      count.steps++;
      if (network.refusal([split])) continue;
      count.accepted++;
      network.steer(split);
      const steered = network.objects;
      for (const [index, request] of sample.entries()) {
        const wanted = afterSplit(before[index], canaryShare(request, split, subject), split);
        if (wanted.some(({ service, share }) => service === "web-canary" && share > 0)) count.moved++;
        const [actual, expected] = [reader(steered, request), wanted].map(outcomes);
        // Comparing texts first is many times faster.
        if (canonical(actual) !== canonical(expected))
          expect(actual, JSON.stringify({ request, split, steered: steered.map(content) })).toEqual(expected);
      }
    }
    network.steer();
    expect(network.objects.map(content)).toEqual(original.map(content));
  });
  fc.assert(property, { numRuns, seed });
  expect(count.accepted / count.steps, "the share of steps accepted").toBeGreaterThanOrEqual(subject.accepts);
  expect(count.moved, "requests that reached the canary").toBeGreaterThan(count.accepted);
}

function canaryShare(request: Request, { weight = 0, matches }: any, { weightBesideMatches }: Subject) {
  if (matches?.some((match) => meets(request, match))) return 1;
  return !matches || weightBesideMatches ? weight / 100 : 0;
}

function afterSplit(before: Destination[], part: number, { requestHeaderModifier }: any): Destination[] {
  return before.flatMap((destination) => {
    const { service, share, headers } = destination;
    if (service !== "web") return destination;
    const canary = { service: "web-canary", headers: modifyHeaders(headers, requestHeaderModifier) };
    return [
      { ...destination, share: share * (1 - part) },
      { ...destination, ...canary, share: share * part },
    ];
  });
}

/** Each distinct treatment with its share, to nine places. */
function outcomes(destinations: Destination[]): Record<string, number> {
  const shares = {};
  for (const { share, ...treatment } of destinations.filter(({ share }) => share > 0)) {
    const key = canonical(treatment);
    shares[key] = (shares[key] ?? 0) + share;
  }
  for (const key in shares) shares[key] = Number(shares[key].toFixed(9));
  return shares;
}

function content({ kind, spec, metadata: { name, labels = {}, annotations = {} } }) {
  return { kind, name, labels, annotations, spec };
}
