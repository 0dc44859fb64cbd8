import { expect, test } from "vitest";
import { lint } from "../../../../src/tools/lint/lint.ts";
import { stageWith, TOOLS } from "../../../support/manifests/shop.ts";

const service = (spec: string) => `apiVersion: v1\nkind: Service\nmetadata: {name: inner}\nspec: {${spec}}`;
const SHARED = `${service("selector: {tier: web}, ports: [{port: 80}]")}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  selector: {matchLabels: {tier: web}}
  template: {metadata: {labels: {tier: web}}, spec: {containers: [{name: cart, image: cart}]}}`;

test.each([
  [service("selector: {app: shop}, ports: [{port: 80}]"), undefined],
  [service("selector: {app: shop}, ports: [{port: 9090}], clusterIP: None"), undefined],
  [service("selector: {app: shop}, ports: [{port: 80}], clusterIP: None"), "it is headless"],
  [SHARED, "it selects the pods of Deployment cart too"],
])("names a Service that leads to the same port and cannot be pinned: %#", (text, cause) => {
  const stage = stageWith(
    ["labels: {app: shop}}", "labels: {app: shop, tier: web}}"],
    ["{httpRouteName: shop}\n", `{httpRouteName: shop}\n---\n${text}`],
  );
  expect(lint(stage, TOOLS).map(({ rule, message }) => `${rule}: ${message}`)).toEqual(
    cause
      ? [`unpinned-service: callers of Service inner reach new pods whatever the step says, since ${cause}`]
      : [],
  );
});
