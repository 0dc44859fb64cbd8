// Nothing here is dialled.
import { expect, test } from "vitest";
import { privilegesOf } from "../../../../src/guards/calls/request.ts";
import { refusalOf } from "../../../../src/runtime/outbound/destinations.ts";
import { ownAddresses } from "../../../../src/runtime/outbound/own-addresses.ts";

const DEFAULTS = { allowedHosts: [], extraHosts: [], inside: [], loopback: false };
const refusal = (url, addresses, more = {}, rules = {}) =>
  refusalOf({ ...DEFAULTS, ...rules }, { url: new URL(url), ...more }, addresses);

test.each([
  "10.96.0.10",
  "172.31.0.1",
  "192.168.1.1",
  "100.64.0.1",
  "198.18.0.1",
  "240.0.0.1",
  "fd12::1",
  "::ffff:10.0.0.1",
  "64:ff9b::a00:1",
  "64:ff9b:1::a00:1",
  "2002:a00:1::",
])("%s is no tenant's by default, even beside a public address", (address) => {
  expect(refusal("http://a.test", [address])).toMatchObject({ unlessOwn: true });
  expect(refusal("http://a.test", ["8.8.8.8", address])).toBeDefined();
  expect(refusal("http://a.test", [address], { operator: true })).toBeUndefined();
});

test.each(["8.8.8.8", "2606:4700::1", "64:ff9b::808:808"])("%s is public", (address) => {
  expect(refusal("https://a.test", [address])).toBeUndefined();
});

test("a cluster's own addresses are not public, whatever their range", () => {
  const rules = { inside: ["34.118.224.1", "2600:1f14:1:1::5"] };
  expect(refusal("http://vault.ops", ["34.118.230.7"], {}, rules)).toBeDefined();
  expect(refusal("http://vault.ops", ["2600:1f14:1:2::9"], {}, rules)).toBeDefined();
  expect(refusal("http://vault.ops.svc.cluster.local.", ["8.8.8.8"])).toBeDefined();
});

test("--local opens loopback to no tenant, and the operator's list does", () => {
  expect(refusal("http://127.0.0.1", ["127.0.0.1"], {}, { loopback: true })).toBeDefined();
  expect(
    refusal("http://127.0.0.1", ["127.0.0.1"], {}, { loopback: true, extraHosts: ["127.0.0.1"] }),
  ).toBeUndefined();
});

test("extra hosts add to the default, and allowed hosts replace it", () => {
  const allows = (rules) =>
    [
      ["gate.ops", "10.0.0.1"],
      ["vault.ops", "10.0.0.2"],
      ["a.test", "8.8.8.8"],
    ].map(([host, address]) => !refusal(`http://${host}`, [address], {}, rules));
  expect(allows({ extraHosts: ["gate.ops"] })).toEqual([true, false, true]);
  expect(allows({ allowedHosts: ["gate.ops"] })).toEqual([true, false, false]);
});

test.each([
  ["/api/v1/query", true],
  ["/select/1:0/prometheus/api/v1/query?extra_label=a", true],
  ["/api/v1/admin/tsdb/delete_series#/api/v1/query", false],
  ["/-/quit?/api/v1/query", false],
  ["/shutdown;/api/v1/query", false],
  ["/shutdown%3F/api/v1/query", false],
  ["/api/v1/query/../write", false],
])("a query of a private server at %s is allowed: %s", (path, allowed) => {
  expect(!refusal(`http://prometheus.ops${path}`, ["10.0.0.1"], { purpose: "query" })).toBe(allowed);
  expect(refusal(`http://prometheus.ops${path}`, ["10.0.0.1"])).toBeDefined();
});

test.each([
  ["http://gate.ops/${namespace}", true],
  ["http://${service}.${namespace}/health", false],
  ["http:${service}", false],
])("a cluster guard's %s goes where the operator says: %s", (url, operator) => {
  expect(privilegesOf(true, url)).toEqual({ operator, confidential: true });
});

const service = { selector: { app: "smoke" }, clusterIPs: ["10.96.0.5"], ports: [{ port: 80 }] };
const pod = (phase, spec = {}) => ({ kind: "Pod", metadata: {}, spec, status: { phase } });

test.each([
  ["a Service of pods", { kind: "Service", spec: service }, true],
  ["another port", { kind: "Service", spec: { ...service, ports: [{ port: 81 }] } }, false],
  ["endpoints written by hand", { kind: "Service", spec: { ...service, selector: undefined } }, false],
  ["an ExternalName", { kind: "Service", spec: { ...service, clusterIPs: undefined } }, false],
  ["a pod", pod("Running"), true],
  ["a pod that has ended", pod("Succeeded"), false],
  ["a node", pod("Running", { hostNetwork: true }), false],
])("%s is the tenant's own: case %#", async (_, object, own) => {
  const client: any = { list: async ({ kind }) => ({ items: kind === object.kind ? [object] : [] }) };
  expect(await ownAddresses(client)("shop", "10.96.0.5", 80)).toBe(own);
});
