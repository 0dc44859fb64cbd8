import { X509Certificate } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { issue } from "../../../../../src/runtime/admission/certificates/issue.ts";
import {
  fromSecretData,
  nextRotation,
  OVERLAP_MS,
  promote,
  stage,
  toSecretData,
  usableUntil,
} from "../../../../../src/runtime/admission/certificates/keyring.ts";

const DAY = 86_400_000;
const START = Date.UTC(2030, 0, 1);
const host = "hooks.system.svc";
const at = (now, trustedSince?) => ({ host, now, trustedSince });
const authoritiesIn = (keyring) => keyring.authorities.match(/BEGIN CERTIFICATE/g).length;

let fresh;
beforeAll(async () => {
  fresh = promote(stage(fromSecretData({}), await issue(host, START)));
});

test("a good certificate is kept, and survives the Secret", () => {
  expect(nextRotation(fresh, at(START + 270 * DAY))).toBe("keep");
  expect(fromSecretData(toSecretData(fresh))).toEqual(fresh);
});

test("an address goes into the certificate as an address", async () => {
  const { cert } = await issue("127.0.0.1", START);
  expect(new X509Certificate(cert).subjectAltName).toBe("IP Address:127.0.0.1");
});

test("a certificate that the API server would refuse is replaced at once", async () => {
  const other = await issue(host, START);
  const garbage = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----";
  const broken = [
    fromSecretData({}),
    { ...fresh, authorities: other.authority },
    { ...fresh, authorities: garbage },
    { ...fresh, serving: { ...fresh.serving, key: other.key } },
    { ...fresh, serving: { ...fresh.serving, key: "garbage" } },
  ];
  for (const keyring of broken) expect(nextRotation(keyring, at(START))).toBe("replace");
  expect(nextRotation(fresh, { ...at(START), host: "127.0.0.1" })).toBe("replace");
  expect(nextRotation(fresh, at(START + 366 * DAY))).toBe("replace");
});

test("in a rotation, both certificates are trusted before and after the switch", async () => {
  const now = START + 280 * DAY;
  expect(nextRotation(fresh, at(now))).toBe("stage");
  const staged = stage(fresh, await issue(host, now));
  expect(staged.serving).toEqual(fresh.serving);
  expect(fromSecretData(toSecretData(staged))).toEqual(staged);

  expect(nextRotation(staged, at(now + DAY))).toBe("keep");
  expect(nextRotation(staged, at(now + OVERLAP_MS - 1, now))).toBe("keep");
  expect(nextRotation(staged, at(now + OVERLAP_MS, now))).toBe("promote");
  expect(nextRotation(staged, at(START + 366 * DAY))).toBe("promote");

  const promoted = promote(staged);
  expect(promoted).toEqual({ authorities: staged.authorities, serving: staged.next });
  for (const pair of [fresh.serving, promoted.serving]) {
    expect(usableUntil(pair, promoted.authorities, host)).toBeGreaterThan(now);
  }
  expect(nextRotation(promoted, at(now + DAY, now))).toBe("keep");
  expect(authoritiesIn(stage(promoted, await issue(host, now + 280 * DAY)))).toBe(2);
});
