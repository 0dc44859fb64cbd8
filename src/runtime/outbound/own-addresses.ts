// Whether an address leads to a pod of the tenant's namespace. The host's name does not show that: an ExternalName
// Service, a Service with hand-written endpoints and `10-0-0-1.NAMESPACE.pod` all have the namespace in their name,
// and can lead anywhere.

import { type Pod, POD, type Service, SERVICE } from "../../core/kinds.ts";
import { isLive } from "../../workloads/pods/readiness.ts";
import type { KubeClient } from "../kube/client.ts";

export type IsOwn = (namespace: string, address: string, port: number) => Promise<boolean>;

/** Asks the API server at each call, since an address passes from one namespace to another. */
export function ownAddresses(client: Pick<KubeClient, "list">): IsOwn {
  return async (namespace, address, port) => {
    // A list without a namespace would be of all.
    if (!namespace) return false;
    const services = await client.list<Service>({ ...SERVICE, namespace });
    if (services.items.some((service) => leadsToPods(service, address, port))) return true;
    const pods = await client.list<Pod>({ ...POD, namespace, fieldSelector: `status.podIP=${address}` });
    // A pod that has ended still shows the address that another may have by now.
    return pods.items.some((pod) => isLive(pod) && !pod.spec?.hostNetwork);
  };
}

/** Only the Service's own ports count. With IPVS, any other port of a cluster IP leads to the node. */
function leadsToPods({ spec }: Service, address: string, port: number): boolean {
  const { selector = {}, clusterIPs = [], ports = [] } = spec;
  return (
    Object.keys(selector).length > 0 &&
    clusterIPs.includes(address) &&
    ports.some((each) => each.port === port && (each.protocol ?? "TCP") === "TCP")
  );
}
