import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { DEPLOYMENT } from "../../../src/core/kinds.ts";
import { remember } from "../../../src/release/remember.ts";
import {
  fingerprintOf,
  isUnapproved,
  markUnapproved,
  unapprovedOf,
} from "../../../src/workloads/holding/note.ts";

const templateOf = (image: string) => ({ spec: { containers: [{ name: "app", image }] } });

/** Whether v3 is kept out, once the release of `revision` lets go of a workload that the release of v2 has left. */
function keepsOutV3(revision: string): boolean {
  const [template, stableTemplate] = [templateOf("v3"), templateOf("v1")];
  const workload: any = { ...DEPLOYMENT, metadata: { name: "web", uid: "web" }, spec: { template } };
  const stable = { stableRevision: "v1", stableTemplate };
  markUnapproved(workload, {
    revision: "v2",
    templates: [fingerprintOf(templateOf("v2"))],
    left: true,
    ...stable,
  });
  const target: any = { revision, fingerprint: fingerprintOf(templateOf(revision)), ...stable };
  const [write]: any[] = remember(workload, { target, rejection: "its Rollout was deleted", leaves: true });
  const changes = write.operations.filter(({ op }) => op !== "test");
  return isUnapproved(template, unapprovedOf(jsonPatch.applyPatch(workload, changes).newDocument));
}

test("a template that comes after its release has let go is the user's way out", () => {
  expect(keepsOutV3("v2")).toBe(false);
});

test("a release that rejects its template keeps it out, whatever an earlier one left", () => {
  expect(keepsOutV3("v3")).toBe(true);
});
