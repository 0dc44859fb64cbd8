import { isIP } from "node:net";
import { expect, test } from "vitest";
import { checkAllowedHost, refusalOf as decide } from "../../../../src/runtime/outbound/destinations.ts";
import { Pacer, retryAfterOf } from "../../../../src/runtime/outbound/pacer.ts";

const OPEN = { allowedHosts: [], extraHosts: [], inside: [], loopback: false };

/** For the operator's own guards, which every rule here binds as well. */
function refusalOf(rules, host, addresses) {
  const url = new URL(`http://${isIP(host) === 6 ? `[${host.replace(/%.*/, "")}]` : host}`);
  return decide(rules, { url, operator: true }, addresses)?.reason;
}

test.each([
  "169.254.0.1",
  "169.254.169.254",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "fe80::1",
  "fe80::1%eth0",
  "febf::1",
  "fd00:ec2::254",
  "100.100.100.200",
  "168.63.129.16",
])("%s is refused whatever the operator allows, also behind a name", (address) => {
  const rules = { ...OPEN, allowedHosts: ["metrics.test", "0.0.0.0/0", "::/0"], loopback: true };
  expect(refusalOf(rules, address, [address])).toContain("never called");
  expect(refusalOf(rules, "metrics.test", ["10.0.0.1", address])).toContain("never called");
});

test.each(["127.0.0.1", "127.8.9.1", "0.0.0.0", "::1", "::", "::ffff:7f00:1"])(
  "%s needs --local",
  (address) => {
    expect(refusalOf(OPEN, "metrics.test", [address])).toContain("needs --local");
    expect(refusalOf({ ...OPEN, loopback: true }, "metrics.test", [address])).toBeUndefined();
  },
);

test.each(["10.96.0.10", "169.255.0.1", "2001:db8::1", "fd12::1"])("the operator may call %s", (address) => {
  expect(refusalOf(OPEN, address, [address])).toBeUndefined();
});

test.each([
  ["prometheus.monitoring", ["192.0.2.1"], true],
  ["Prometheus.Monitoring.", ["192.0.2.1"], true],
  ["prometheus.monitoring.evil.test", ["192.0.2.1"], false],
  ["a.b.example.com", ["192.0.2.1"], true],
  ["example.com", ["192.0.2.1"], false],
  ["badexample.com", ["192.0.2.1"], false],
  ["other.test", ["10.1.2.3"], true],
  ["other.test", ["10.1.2.3", "192.0.2.1"], false],
  ["10.2.0.1", ["10.2.0.1"], false],
])("with a list, %s at %j is allowed: %s", (host, addresses, allowed) => {
  const rules = { ...OPEN, allowedHosts: ["prometheus.monitoring", "*.example.com", "10.1.0.0/16"] };
  expect(refusalOf(rules, host, addresses) === undefined).toBe(allowed);
});

test("a name that no entry can allow is refused before it is looked up", () => {
  expect(refusalOf({ ...OPEN, allowedHosts: ["a.test"] }, "b.test")).toContain("not among the hosts");
  expect(refusalOf({ ...OPEN, allowedHosts: ["10.0.0.0/8"] }, "b.test")).toBeUndefined();
});

test.each(["http://a.test", "a.test:9090", "*", "a.*.test", "10.0.0.0/33", "10.0.0.0/", ""])(
  "%j is no entry for the list",
  (entry) => expect(() => checkAllowedHost(entry)).toThrow("is not a host name"),
);

test("calls to one host are spaced out after a burst, and a turn too far away is not taken", () => {
  const pacer = new Pacer();
  const reserve = (host, now = 0) =>
    pacer.reserve({ host: host, login: host }, { rate: 2, patience: 1000 }, now);
  expect(Array.from({ length: 7 }, () => reserve("a"))).toEqual([0, 0, 0, 500, 1000, 1500, 1500]);
  expect([reserve("b"), reserve("a", 1500)]).toEqual([0, 0]);
});

test.each([
  ["30", 30_000],
  ["Thu, 01 Jan 1970 00:01:00 GMT", 59_000],
  ["999999", 300_000],
  ["soon", undefined],
])("Retry-After: %s", (header, ms) => expect(retryAfterOf(header, 1000)).toBe(ms));
