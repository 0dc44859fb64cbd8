// What the webhook Secret holds, and how it moves from one certificate to the next.

import { createPrivateKey, X509Certificate } from "node:crypto";
import { isIP } from "node:net";

/** A certificate and its private key, in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Issued extends KeyPair {
  authority: string;
}

export interface Keyring {
  /** What the API server is told to trust, in PEM. */
  authorities: string;
  serving: KeyPair;
  /** The next certificate. It is served once the API server has had time to learn its authority. */
  next?: KeyPair;
}

/** The names that API servers call us by. */
export type Hosts = string | string[];

export interface Circumstances {
  host: Hosts;
  now: number;
  /** Since when the cluster's configurations are known to carry these authorities. */
  trustedSince: number | undefined;
}

/** `replace` serves a new certificate at once; `stage` and later `promote` do it with an overlap. */
type Rotation = "keep" | "replace" | "stage" | "promote";

const RENEW_BEFORE_MS = 90 * 24 * 3_600_000;
export const OVERLAP_MS = 10 * 60_000;

export function nextRotation(keyring: Keyring, { host, now, trustedSince }: Circumstances): Rotation {
  const remaining = (pair: KeyPair | undefined): number =>
    pair ? usableUntil(pair, keyring.authorities, host) - now : 0;
  const hasNext = remaining(keyring.next) > 0;
  const left = remaining(keyring.serving);
  if (left <= 0) return hasNext ? "promote" : "replace";
  if (!hasNext) return left < RENEW_BEFORE_MS ? "stage" : "keep";
  // If the certificate expires soon, the overlap is cut to half of the time that was left.
  return now - (trustedSince ?? now) >= Math.min(OVERLAP_MS, left) ? "promote" : "keep";
}

/** Adds a certificate as the next one. The serving one's authority stays: other replicas go on using it. */
export function stage(keyring: Keyring, { authority, cert, key }: Issued): Keyring {
  const serving = parseCertificates(keyring.serving.cert)[0];
  const kept = parseCertificates(keyring.authorities).filter((other) => serving?.verify(other.publicKey));
  const authorities = [...kept.map(String), authority].join("");
  return { authorities, serving: keyring.serving, next: { cert, key } };
}

export function promote({ authorities, serving, next }: Keyring): Keyring {
  return { authorities, serving: next ?? serving };
}

/** The first three keys are those that Kruise Rollouts uses, so either controller can use the other's Secret. */
export function toSecretData({ authorities, serving, next }: Keyring): Record<string, string> {
  return {
    "ca-cert.pem": encode(authorities),
    "cert.pem": encode(serving.cert),
    "key.pem": encode(serving.key),
    ...(next && { "next-cert.pem": encode(next.cert), "next-key.pem": encode(next.key) }),
  };
}

export function fromSecretData(data: Record<string, string>): Keyring {
  const text = (key: string): string => Buffer.from(data[key] ?? "", "base64").toString();
  return {
    authorities: text("ca-cert.pem"),
    serving: { cert: text("cert.pem"), key: text("key.pem") },
    ...("next-cert.pem" in data && { next: { cert: text("next-cert.pem"), key: text("next-key.pem") } }),
  };
}

export function caBundleOf({ authorities }: Keyring): string {
  return encode(authorities);
}

/** When the API server will stop accepting this pair for `host`, or 0 if it never would. */
export function usableUntil({ cert, key }: KeyPair, authorities: string, host: Hosts): number {
  const [leaf] = parseCertificates(cert);
  if (!leaf || !holdsKeyOf(leaf, key)) return 0;
  const named = [host]
    .flat()
    .every((name) => (isIP(name) ? leaf.checkIP(name) : leaf.checkHost(name, { subject: "never" })));
  const authority = parseCertificates(authorities).find((other) => leaf.verify(other.publicKey));
  return named && authority ? Math.min(Date.parse(leaf.validTo), Date.parse(authority.validTo)) : 0;
}

function holdsKeyOf(certificate: X509Certificate, key: string): boolean {
  try {
    return certificate.checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}

/** Anything unreadable is left out, and so gets replaced. */
function parseCertificates(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => {
    try {
      return [new X509Certificate(block)];
    } catch {
      return [];
    }
  });
}

function encode(text: string): string {
  return Buffer.from(text).toString("base64");
}
