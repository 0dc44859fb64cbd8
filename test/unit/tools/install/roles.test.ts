import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../../../../package.json" with { type: "json" };
import { chartRoles, namedRights, roles } from "../../../../src/tools/install/roles.ts";

const chartFile = (name: string) =>
  parse(readFileSync(new URL(`../../../../charts/sluice/${name}`, import.meta.url), "utf8"));
const { controller, home, users } = roles();

test("the chart has the same roles and version", () => {
  expect(chartFile("generated/roles.yaml"), "run `npm run chart`").toEqual(chartRoles());
  expect(chartFile("Chart.yaml")).toMatchObject({ version: manifest.version, appVersion: manifest.version });
});

/** The kinds that the deciding code names, as `kind: "Pod"` or as `"GRPCRoute.gateway.networking.k8s.io"`. */
function namedKinds() {
  const root = new URL("../../../../src/", import.meta.url);
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) =>
    /^(core|workloads|traffic|guards|release|apis|runtime\/(clusters|loop))\/.*\.ts$/.test(path),
  );
  const text = files.map((path) => readFileSync(new URL(path, root), "utf8")).join("");
  return new Set(text.match(/(?<=kind: ")[A-Z]\w+(?=")|(?<=")[A-Z]\w+(?=\.[a-z\d.]+\.io")/g));
}

test("the controller has a right to every kind that its code names", () => {
  const granted = new Set([...controller, ...home].flatMap(({ resources }) => resources));
  const plural = (kind: string) => `${kind.toLowerCase().replace(/y$/, "ie").replace(/ss$/, "sse")}s`;
  const kinds = [...namedKinds()];
  expect(kinds).toEqual(expect.arrayContaining(["IngressClass", "GRPCRoute"]));
  expect(kinds.filter((kind) => !granted.has(plural(kind)))).toEqual([]);
});

test("no role has a wildcard, and the controller may touch only its own registration", () => {
  expect(JSON.stringify(chartRoles())).not.toContain("*");
  const writing = (group: string) =>
    [...controller, ...namedRights({}).controller].filter(
      ({ apiGroups, verbs }) => apiGroups![0] === group && verbs.includes("create"),
    );
  const [crds, admission] = ["apiextensions.k8s.io", "admissionregistration.k8s.io"].map(writing);
  expect(crds).toMatchObject([{ resourceNames: expect.any(Array), verbs: ["patch", "create"] }]);
  expect(admission).toMatchObject(Array(6).fill({ resourceNames: expect.any(Array) }));
});

test("no user's role reaches Secrets, or the status through which a Rollout is approved", () => {
  expect(JSON.stringify(users)).not.toMatch(/secrets|\/status/);
});

test("a shard may write no CRD, and nothing that is named for another controller", () => {
  const names = (shard) =>
    Object.values(namedRights(shard)).flatMap((rules) => rules.flatMap((rule) => rule.resourceNames));
  expect(names({ name: "a" }).filter((name) => !name.endsWith(".a"))).toEqual([]);
  expect(names({}).filter((name) => names({ name: "a" }).includes(name))).toEqual([]);
});
