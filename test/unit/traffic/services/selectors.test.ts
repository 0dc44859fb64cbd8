import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/kinds.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { provideCanaries } from "../../../../src/traffic/services/canary.ts";
import { pinOf } from "../../../../src/traffic/services/pin.ts";
import { pinServices } from "../../../../src/traffic/services/selectors.ts";
import { OWNER } from "../../../support/manifests/routes.ts";

const LABEL_VALUE = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const SELECTOR = { app: "web", revision: "mine" };

test.each(["pod-template-hash", "example.com/revision"])("a pin by %s can be stored, and undone", (key) => {
  const metadata = { namespace: "shop", name: "web" };
  const snapshot = new MemoryCluster([{ ...SERVICE, metadata, spec: { selector: SELECTOR } }]);
  const read = (name: string) => snapshot.get<any>({ ...SERVICE, ...metadata, name });
  const make = ({ writes }) => writes.forEach((write) => snapshot.apply(write));
  const marksOf = ({ metadata }) => ({ ...metadata.labels, ...metadata.annotations });
  const context: any = {
    snapshot,
    namespace: "shop",
    stableService: "web",
    canaryService: "web-canary",
    owners: [OWNER],
  };
  const selection = {
    label: { key, stable: "v1", updated: "v2" },
    canaryLabels: {},
    appendLabels: false,
    holder: "Service/web",
    workloads: [],
  };
  const pinned = { pin: { value: true }, routes: {}, canaryService: "own" } as const;

  make(pinServices({ context, selection }, pinned));
  expect(read("web").spec.selector).toEqual({ ...SELECTOR, [key]: "v1" });
  expect(Object.values(read("web").metadata.labels)).toEqual([expect.stringMatching(LABEL_VALUE)]);
  expect(pinOf(read("web")).revision.key).toBe(key);

  make(provideCanaries({ context, selection }, pinned));
  expect(read("web-canary").spec.selector).toEqual({ ...SELECTOR, [key]: "v2" });
  expect(marksOf(read("web-canary"))).toEqual({ "sluice.dev/made-for": "web" });

  // Once the workload is gone, only the mark tells which key is ours.
  make(pinServices({ context, selection: { ...selection, label: undefined } }, { pin: {}, routes: {} }));
  expect(read("web").spec.selector).toEqual(SELECTOR);
  expect(marksOf(read("web"))).toEqual({});
});
