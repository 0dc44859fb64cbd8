// What cases on the controller's webhook server have in common.
import { connect } from "node:tls";
import { expect } from "vitest";
import { LOOPBACK } from "../../../src/playground/ports.ts";
import { issue } from "../../../src/runtime/admission/certificates/issue.ts";
import { toSecretData } from "../../../src/runtime/admission/certificates/keyring.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { CERTIFICATE_SECRET, DEFAULT_NAMESPACE } from "../../../src/runtime/names.ts";
import type { TestApp } from "./app.ts";

const CERTIFICATE_LIFETIME_MS = 365 * 24 * 3_600_000;

export const SECRET = {
  apiVersion: "v1",
  kind: "Secret",
  namespace: DEFAULT_NAMESPACE,
  name: CERTIFICATE_SECRET,
};

export const VALIDATING = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  name: "kruise-rollout-validating-webhook-configuration",
};

/** Passes only if the API server calls a validating webhook that it trusts. */
export async function expectAdmission(client: KubeClient, app: TestApp) {
  const answer = await client.create(app.rollout({ steps: [{ replicas: 0 }] }), { dryRun: true }).then(
    () => "admitted",
    (error) => error.message,
  );
  if (!answer.includes("spec.strategy.canary.steps[0].replicas: ")) expect.fail(answer);
}

/** Puts a certificate that expires at this time into the webhook Secret. */
export async function plantCertificate(client: KubeClient, host: string, expiresAt: number) {
  const { authority, ...serving } = await issue(host, expiresAt - CERTIFICATE_LIFETIME_MS);
  const { namespace, name, ...kind } = SECRET;
  const data = toSecretData({ authorities: authority, serving });
  const secret = { ...kind, metadata: { namespace, name }, data };
  await client.delete(SECRET);
  await client.create(secret);
  return serving;
}

/** The authorities that the API server is told to trust, in PEM. */
export async function trustedAuthorities(client: KubeClient) {
  return atob((await client.get<any>(VALIDATING)).webhooks[0].clientConfig.caBundle);
}

/** The fingerprint of the certificate on a port. Rejects unless the authorities vouch for it now. */
export function servedFingerprint(port: number, authorities: string, servername?: string) {
  return new Promise<string>((resolve, reject) => {
    const socket = connect({ host: LOOPBACK, port, ca: authorities, servername }, () => {
      resolve(socket.getPeerCertificate().fingerprint256);
      socket.end();
    }).on("error", reject);
  });
}
