import { expect, test } from "vitest";
import { SIGNATURE } from "../../../../src/core/signature.ts";
import { deployment } from "../../../../src/playground/manifests.ts";
import { signWrite } from "../../../../src/runtime/admission/signing.ts";

function shop(version: string, signature?: string) {
  const object = deployment({ namespace: "shop", name: "shop", host: "" }, { version });
  const annotations = signature ? { [SIGNATURE]: signature } : {};
  return { ...object, metadata: { ...object.metadata, generation: 7, annotations } };
}

test.for([
  [
    "is signed in the caller's name",
    shop("v2"),
    shop("v1", "return@8 by ada: slow"),
    "return@8 by bob: slow",
  ],
  ["is not brought back from a ReplicaSet", shop("v2"), shop("v1", "return@3 by ada"), undefined],
  [
    "stays with its template",
    shop("v1", "return@6 by ada"),
    shop("v1", "return@6 by ada"),
    "return@6 by ada",
  ],
  ["goes with its template", shop("v1", "return@6 by ada"), shop("v0", "return@6 by ada"), undefined],
] as const)("a return %s", ([, oldObject, object, signature]) => {
  const result = signWrite({ oldObject, object, userInfo: { username: "bob" } } as any);
  expect(result.object?.metadata.annotations?.[SIGNATURE]).toBe(signature);
});
