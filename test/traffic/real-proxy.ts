// Checks a reader against the cluster's Traefik, with real requests.

import fc from "fast-check";
import { expect } from "vitest";
import { SERVICE } from "../../src/core/kinds.ts";
import type { LoadAnswer } from "../../src/playground/load.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { eventually } from "../support/wait.ts";
import * as generate from "./generators.ts";
import { Network } from "./network.ts";
import type { Subject } from "./one-rule.ts";
import type { Destination, Request } from "./reader.ts";

const SERVICES = ["web", "web-canary", "blog"];

/** Enough for a weighted round robin to come within the tolerance, though every change of a route restarts it. */
const BURST = 50;
const TOLERANCE = 0.07;

export interface Trial extends Pick<Subject, "reader"> {
  /** Each is the objects of one host, `shop.test`, which lead to the Services `web`, `web-canary` and `blog`. */
  cases: any[][];
  requests: Request[];
  /** Each case's objects get names of their own. This mends the references between them, in place. */
  link?: (object: any, renamed: (name: string) => string) => void;
  /** The ports of each Service. By default 80 and 81, which lead to the pods' 8080 and 8081. */
  ports?: object[];
  /** By default a GET. */
  send?: (request: Request) => Promise<LoadAnswer>;
}

/** Generated objects as the router leaves them at a generated step. They have the user's own rules too. */
export function steeredCases(subject: Subject, count: number): any[][] {
  const pairs = fc.tuple(subject.objects, subject.splits ?? generate.splits());
  return fc
    .sample(pairs, { numRuns: 10 * count, seed: Number(process.env.SEED ?? 1) })
    .map(([objects, split]) => ({ network: new Network(objects, subject), split }))
    .filter(({ network, split }) => !network.refusal([split]))
    .slice(0, count)
    .map(({ network, split }) => {
      network.steer(split);
      return network.objects.filter(({ kind, metadata }) => metadata.namespace && kind !== SERVICE.kind);
    });
}

/** The proxy sends each request of each case where the reader says, with that path and those headers. */
export async function expectReaderAgrees(app: TestApp, trial: Trial) {
  const { reader, cases, requests, ports = [80, 81].map(portOf) } = trial;
  const { send = (request) => get(app, request) } = trial;
  const services = SERVICES.map((name) => app.sibling(name).service());
  for (const service of services) service.spec.ports = ports;
  const deployments = SERVICES.map((name) => app.sibling(name).deployment({ replicas: 1, version: name }));
  const placed = cases.map((objects, index) => place(objects, `case${index}`, app, trial));
  await app.apply(...deployments, ...services, ...placed.flatMap(({ objects }) => objects));

  let reached = 0;
  for (const { host, objects } of placed) {
    const measured = new Set<string>();
    for (const request of requests.map((each) => ({
      ...each,
      host: each.host.replace(generate.HOST, host),
    }))) {
      const destinations = reader([...objects, ...services], request).filter(({ share }) => share > 0);
      const shares = JSON.stringify(destinations.map(({ service, share }) => [service, share]));
      const count = destinations.length > 1 && !measured.has(shares) ? BURST : 1;
      measured.add(shares);
      if (destinations.some(({ service }) => service)) reached++;
      const about = JSON.stringify({ request, specs: objects.map(({ spec }) => spec) });
      await eventually(async () => {
        const answers = await Promise.all(Array.from({ length: count }, () => send(request)));
        expectAsRead(answers, destinations, request, about);
      }, PATIENCE);
    }
  }
  expect(reached).toBeGreaterThan(cases.length);
}

const PATIENCE = { timeout: 60_000 };

function portOf(port: number) {
  return { name: `http-${port}`, port, targetPort: 8000 + port };
}

function get(app: TestApp, { host, path, headers, query }: Request) {
  const search = new URLSearchParams(query).toString();
  return app.request({ host, path: search ? `${path}?${search}` : path, headers });
}

function place(objects: any[], id: string, app: TestApp, { link }: Trial) {
  const host = `${id}.${app.host}`;
  const renamed = (name: string) => `${id}-${name}`;
  const copies = JSON.parse(JSON.stringify(objects).replaceAll(generate.HOST, host));
  for (const object of copies) {
    const { name, labels, annotations } = object.metadata;
    object.metadata = { namespace: app.namespace, name: renamed(name), labels, annotations };
    link?.(object, renamed);
  }
  return { host, objects: copies };
}

function expectAsRead(answers: LoadAnswer[], destinations: Destination[], request: Request, about: string) {
  // The proxy adds headers of its own.
  const names = [request, ...destinations].flatMap(({ headers }) => Object.keys(headers));
  const describe = (service: string | undefined, path: string, headers: Request["headers"]) =>
    service
      ? JSON.stringify([
          service,
          path,
          ...[...new Set(names)].map((name) => headers[name]?.replaceAll(", ", ",")),
        ])
      : "no pod";
  const expected = destinations.length > 0 ? {} : { "no pod": 1 };
  for (const { service, path, headers, share } of destinations) {
    const key = describe(service, path, headers);
    expected[key] = (expected[key] ?? 0) + share;
  }
  const seen = answers.map(({ status, version, text }) => {
    if (status !== 200) return "no pod";
    const { path, headers } = JSON.parse(text);
    return describe(version, path.split("?")[0], headers);
  });
  for (const key of new Set(seen)) expect(Object.keys(expected), about).toContain(key);
  if (answers.length === 1) return;
  for (const [key, share] of Object.entries<number>(expected)) {
    const actual = seen.filter((each) => each === key).length / seen.length;
    expect(Math.abs(actual - share), `${key} got ${actual}, not ${share}: ${about}`).toBeLessThan(TOLERANCE);
  }
}
