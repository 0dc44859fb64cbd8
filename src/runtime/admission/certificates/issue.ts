import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
// It has to load before the next, which throws otherwise.
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import type { Hosts, Issued } from "./keyring.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const LIFETIME_MS = 365 * 24 * 3_600_000;
/** The API server's clock may be behind ours. */
const BACKDATE_MS = 3_600_000;

/**
 * A certificate for `host`, signed by a new authority. The authority's key is thrown away, so it can sign nothing
 * else.
 */
export async function issue(host: Hosts, now: number): Promise<Issued> {
  const [authorityKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  const common = {
    notBefore: new Date(now - BACKDATE_MS),
    notAfter: new Date(now + LIFETIME_MS),
    signingAlgorithm: ALGORITHM,
  };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: `CN=sluice-webhook-ca-${webcrypto.randomUUID()}`,
    keys: authorityKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  const leaf = await x509.X509CertificateGenerator.create({
    ...common,
    subject: "CN=sluice-webhook",
    issuer: authority.subject,
    publicKey: keys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        [...new Set([host].flat())].map(
          (value): x509.JsonGeneralName => ({ type: isIP(value) ? "ip" : "dns", value }),
        ),
      ),
    ],
  });
  return {
    authority: `${authority.toString("pem")}\n`,
    cert: `${leaf.toString("pem")}\n`,
    key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}
