// What kind of place an IP address is.

import { BlockList, isIP } from "node:net";

interface Ranges {
  has(address: string): boolean;
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** Of addresses and CIDR ranges. An IPv4 range also has its IPv4-mapped addresses. */
export function rangesOf(...cidrs: string[]): Ranges {
  const ranges = new BlockList();
  for (const cidr of cidrs) {
    const [address = "", bits = isIP(address) === 6 ? "128" : "32"] = cidr.split("/");
    ranges.addSubnet(address, Number(bits), familyOf(address));
  }
  return { has: (address) => ranges.check(address.replace(/%.*/, ""), familyOf(address)) };
}

/** IPv4 ranges, and what NAT64 makes of them. */
function withNat64(...cidrs: string[]): string[] {
  return cidrs.flatMap((cidr) => {
    const [address, bits = "32"] = cidr.split("/");
    return [cidr, `64:ff9b::${address}/${96 + Number(bits)}`];
  });
}

export const LINK_LOCAL = rangesOf(...withNat64("169.254.0.0/16"), "fe80::/10");
/** The metadata services of AWS, Google Cloud, Alibaba Cloud and Azure that are not link-local. */
export const METADATA = rangesOf(
  "fd00:ec2::/32",
  "fd20:ce::254",
  ...withNat64("100.100.100.200", "168.63.129.16"),
);
/** A connection to the unspecified address reaches this machine too. */
export const LOOPBACK = rangesOf(...withNat64("127.0.0.0/8"), "0.0.0.0/8", "::1", "::");

const UNICAST = rangesOf(...withNat64("0.0.0.0/0"), "2000::/3");
/** Not routed on the internet. Clusters take their addresses from all of these. */
const RESERVED = rangesOf(
  ...withNat64(
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
  ),
  // Teredo and 6to4 wrap any IPv4 address.
  "2001::/23",
  "2002::/16",
  "2001:db8::/32",
  "3fff::/20",
);

/**
 * Whether anyone on the internet could call this address too.
 * A cluster may use public ranges, as GKE does for Services and IPv6 clusters do for pods. So an address in the same
 * /16 or /48 as one of `inside` is not public.
 */
export function isPublic(address: string, inside: string[]): boolean {
  const near = rangesOf(...inside.map((own) => `${own}/${isIP(own) === 6 ? 48 : 16}`));
  return UNICAST.has(address) && !RESERVED.has(address) && !near.has(address);
}
