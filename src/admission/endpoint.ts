import { isIPv6 } from "node:net";

/** Where the API server finds our webhooks. */
export type Endpoint =
  { type: "service"; namespace: string; name: string } | { type: "url"; host: string; port: number };

export interface ClientConfig {
  url?: string;
  service?: { namespace: string; name: string; path: string; port: number };
  caBundle?: string;
}

export const PATHS = {
  workload: "/mutate-workload",
  heldWorkload: "/mutate-held-workload",
  memberWorkload: "/members/:member/mutate-workload",
  service: "/mutate-service",
  probe: "/mutate-probe",
  alphaRollout: "/mutate-v1alpha1-rollout",
  rollout: "/validate-rollout",
  release: "/mutate-release",
  guard: "/validate-guard",
  kusionStack: "/validate-kusionstack",
  convert: "/convert",
} as const;

const SERVICE_PORT = 443;

/** The name that the API server checks in our certificate. */
export function hostOf(endpoint: Endpoint): string {
  return endpoint.type === "url" ? endpoint.host : `${endpoint.name}.${endpoint.namespace}.svc`;
}

export function originOf(endpoint: Endpoint): string {
  const host = hostOf(endpoint);
  const port = endpoint.type === "url" ? endpoint.port : SERVICE_PORT;
  return `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** `caBundle` is base64 of PEM. Manifests leave it out, and the controller fills it in. */
export function clientConfig(endpoint: Endpoint, path: string, caBundle: string | undefined): ClientConfig {
  if (endpoint.type === "url") return { url: originOf(endpoint) + path, caBundle };
  const { namespace, name } = endpoint;
  return { service: { namespace, name, path, port: SERVICE_PORT }, caBundle };
}
