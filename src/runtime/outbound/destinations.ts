// Where the controller connects on behalf of a guard, a Handover or a KusionStack webhook. This is the one place
// that decides it, and it makes no connection.

import { isIP } from "node:net";
import type { Request } from "../../guards/calls/request.ts";
import { isQueryPath } from "../../guards/providers/list.ts";
import { bareHost } from "../kube/loopback.ts";
import { isPublic, LINK_LOCAL, LOOPBACK, METADATA, rangesOf } from "./addresses.ts";

/** Both lists take names, `*.suffix` patterns, addresses and CIDR ranges. */
export interface Destinations {
  /** What a tenant may call besides its own namespace, public addresses and metric providers' query paths. */
  extraHosts: string[];
  /** If there are any, nobody calls a host that is in neither list. */
  allowedHosts: string[];
  /** The controller runs on the user's own machine. */
  loopback: boolean;
  /** Addresses that are known to be in the cluster: the controller's, and that of the API server's Service. */
  inside: string[];
}

interface Destination extends Pick<Request, "operator" | "purpose"> {
  url: URL;
  /** The request has a Host header. A proxy on the way may route by that, whatever the address. */
  renamed?: boolean;
}

/** With `unlessOwn`, the call is still allowed if the address leads to a pod of the tenant's own namespace. */
interface Refusal {
  reason: string;
  unlessOwn?: true;
}

const CLUSTER_NAME = /\.(svc|cluster\.local)$/;
const ASK_OPERATOR = "the operator can list it in --guard-extra-hosts";

const isRange = (entry: string): boolean => isIP(entry.split("/")[0] ?? "") !== 0;
const canonical = (name: string): string => name.toLowerCase().replace(/\.$/, "");

/** Throws unless the entry is one that the lists take. */
export function checkAllowedHost(entry: string): void {
  const [address = "", bits, ...rest] = entry.split("/");
  const longest = isIP(address) === 6 ? 128 : 32;
  const isValid = isRange(entry)
    ? rest.length === 0 && (bits === undefined || (/^\d+$/.test(bits) && Number(bits) <= longest))
    : /^(\*\.)?[\w-]+(\.[\w-]+)*\.?$/.test(entry);
  if (!isValid) throw new Error(`${entry} is not a host name, a *.suffix, an address or a CIDR range`);
}

/**
 * Why the call must not be made, if so. Without `addresses`, only what the name alone tells, so that a
 * name which cannot be allowed is not even looked up.
 */
export function refusalOf(rules: Destinations, to: Destination, addresses?: string[]): Refusal | undefined {
  const host = bareHost(to.url);
  const barred = addresses?.map((address) => barOn(address, rules)).find(Boolean);
  if (barred) return { reason: `${host} ${barred}` };
  if (isListed([...rules.allowedHosts, ...rules.extraHosts], canonical(host), addresses)) return undefined;
  if (rules.allowedHosts.length > 0)
    return { reason: `${host} is not among the hosts that the operator allows` };
  return to.operator || !addresses ? undefined : refusalToTenant(rules, to, addresses);
}

/** Why the address is never called, even if a list has it. */
function barOn(address: string, { loopback }: Destinations): string | undefined {
  if (!isIP(address)) return "has no usable address";
  if (LINK_LOCAL.has(address)) return "is a link-local address, which is never called";
  if (METADATA.has(address)) return "is a cloud's metadata service, which is never called";
  return LOOPBACK.has(address) && !loopback ? "is a loopback address, which needs --local" : undefined;
}

/** The controller can reach addresses that a tenant's pods cannot, so a tenant's calls are restricted further. */
function refusalToTenant(
  { inside }: Destinations,
  to: Destination,
  addresses: string[],
): Refusal | undefined {
  const host = bareHost(to.url);
  if (to.renamed) return { reason: `${host} may not be called with a Host header: ${ASK_OPERATOR}` };
  if (to.purpose === "query" && isQueryPath(to.url.pathname)) return undefined;
  if (!CLUSTER_NAME.test(canonical(host)) && addresses.every((address) => isPublic(address, inside)))
    return undefined;
  const reason = `${host} is not public, and leads to no pod of this namespace: ${ASK_OPERATOR}`;
  return { reason, unlessOwn: true };
}

function isListed(entries: string[], name: string, addresses?: string[]): boolean {
  const patterns = entries.filter((entry) => !isRange(entry)).map(canonical);
  const matches = (pattern: string): boolean =>
    pattern.startsWith("*.") ? name.endsWith(pattern.slice(1)) : name === pattern;
  if (!isIP(name) && patterns.some(matches)) return true;
  const cidrs = entries.filter(isRange);
  const ranges = rangesOf(...cidrs);
  return cidrs.length > 0 && (addresses ?? []).every((address) => ranges.has(address));
}
