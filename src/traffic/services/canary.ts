// The canary Services: copies of the pinned Services that select the new pods. Routes lead to them, and monitors find
// the new pods by them.

import type { ServiceSpec } from "kubernetes-types/core/v1.d.ts";
import { PINNED, PINNED_FOR, SET_ASIDE } from "../../core/keys.ts";
import { ENDPOINT_SLICE, type EndpointSlice, type Service, SERVICE } from "../../core/kinds.ts";
import { isControlledBy, isDeleting } from "../../core/objects.ts";
import { pick } from "../../core/values.ts";
import { create, edit, remove } from "../../core/writes.ts";
import type { NetworkGoal } from "../../engine/goals.ts";
import { isReady } from "../../workloads/pods/readiness.ts";
import { isOurs, madeFor, reown, withoutToolMarks } from "../ownership.ts";
import type { Steering } from "../router.ts";
import { canaryServiceName, isSteered, type RoutedService } from "../routing.ts";
import { isMade, isPinnedFor, otherServices, serviceNamed } from "./others.ts";
import { type Labels, widenedSelector, writtenSelector } from "./pin.ts";
import { routedIn, type Selection, type ServiceNames, type ServicesView } from "./reach.ts";
import { ourCanary, requireService, sideOfOthers, widening } from "./selectors.ts";

/**
 * Annotations that give a Service a DNS name, an address, a load balancer or a certificate. A copy would compete for
 * those.
 */
const CLAIMS_ADDRESS = [
  /external-dns|load-?balancer|hostname|lb-?ipam|metallb|serving-cert/i,
  /^service\.(beta\.)?kubernetes\.io\/(?!topology-)/,
  /^(dns\.alpha\.kubernetes\.io|dns\.gardener\.cloud|kube-vip\.io|tailscale\.com|purelb\.io)\//,
  /^(kubernetes\.io\/elb\.|consul\.hashicorp\.com\/service-name|getambassador\.io\/config)/,
  /^cloud\.google\.com\/neg-status$/,
];

const NETWORK_ENDPOINT_GROUPS = "cloud.google.com/neg";

/**
 * These tool labels are copied after all, since charts' ServiceMonitors select by them. No tool prunes an object that
 * has an owner.
 */
const MONITORED_BY = ["app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "helm.sh/chart"];

const FLOW_FIELDS = [
  "sessionAffinity",
  "sessionAffinityConfig",
  "publishNotReadyAddresses",
  "internalTrafficPolicy",
  "trafficDistribution",
  "ipFamilies",
  "ipFamilyPolicy",
] as const;

export function provideCanaries(view: ServicesView, goal: NetworkGoal): Steering {
  const { steered, made: copies } = otherServices(view);
  // A Service that is not pinned selects the new pods itself. With a copy, they would be scraped twice.
  const originals = sideOfOthers(view, goal) === "stable" ? steered : [];
  const wanted = new Map(originals.map((service) => [copyName(service), service]));
  const names = new Set([...wanted.keys(), ...copies.map(({ metadata }) => metadata.name)]);
  const others = [...names].flatMap((each) => {
    const [original, copy] = [wanted.get(each), copies.find(({ metadata }) => metadata.name === each)];
    if (!original) return copy && !isDeleting(copy) ? [remove(copy)] : [];
    if (isNameTaken(original, view)) return [];
    return provide({ name: each, copy, original: original.metadata.name }, view, goal).writes;
  });
  const routed = routedIn(view).map(({ service, canaryService: name, left }) => {
    // Routes may still name the copy of a Service that has left. So it stays as it is, for as long as the others do.
    const wish = left && goal.canaryService ? { ...goal, canaryService: "inherited" as const } : goal;
    return provide({ name, copy: ourCanary(view, name), original: service }, view, wish);
  });
  return {
    writes: [...routed.flatMap(({ writes }) => writes), ...others],
    pending: routed.find(({ pending }) => pending)?.pending,
  };
}

export function copyName({ metadata }: Service): string {
  return canaryServiceName(metadata.name);
}

export function isNameTaken(original: Service, view: ServicesView): boolean {
  const name = copyName(original);
  if (routedIn(view).some(({ service, canaryService }) => name === service || name === canaryService))
    return true;
  const namesake = serviceNamed(view, name);
  return (
    namesake !== undefined &&
    !(isMade(namesake) && isPinnedFor(namesake, view) && isOurs(namesake, view.context))
  );
}

export function hasCopies(view: ServicesView): boolean {
  if (routedIn(view).length > 0) return routedCopies(view).length > 0;
  return otherServices(view).made.length > 0;
}

/** False if a canary Service is known to select another revision than the one under release. */
export function selectsUpdated(view: ServicesView): boolean {
  const { label } = view.selection;
  if (!label?.updated) return true;
  return routedCopies(view).every(
    ({ spec }) => (spec.selector?.[label.key] || label.updated) === label.updated,
  );
}

function routedCopies(view: ServicesView): Service[] {
  return routedIn(view)
    .filter(({ service, canaryService }) => service !== canaryService)
    .flatMap(({ canaryService }) => ourCanary(view, canaryService) ?? []);
}

/** Whether every canary Service that a split would send requests to has a ready endpoint. */
export function canariesHaveEndpoints(view: ServicesView): boolean {
  // With no route, the user's own Services are switched to the new pods, so one ready new pod is enough.
  if (routedIn(view).length === 0)
    return view.selection.workloads.some(({ updatedPods }) => updatedPods.some(isReady));
  // One that is new in mid-release must not take the others out of the routes while it gets its endpoints.
  const isInUse = ({ routes }: RoutedService, index: number): boolean =>
    routes.length > 0 ? routes.some(isSteered) : index === 0;
  return routedIn(view)
    .filter((each, index) => !each.left && isInUse(each, index))
    .every(({ canaryService }) => hasEndpoint(view, canaryService));
}

export function hasEndpoint(view: ServiceNames, canaryService: string): boolean {
  const { snapshot, namespace } = view.context;
  const canary = ourCanary(view, canaryService);
  if (!canary || isDeleting(canary)) return false;
  const selector = { matchLabels: { "kubernetes.io/service-name": canary.metadata.name } };
  return snapshot
    .list<EndpointSlice>({ ...ENDPOINT_SLICE, namespace, selector })
    .filter((slice) => isControlledBy(slice, canary))
    .some(({ endpoints = [] }) => endpoints.some(({ conditions }) => conditions?.ready !== false));
}

/** Creates, updates or removes one canary Service. */
function provide(
  { name, copy, original: source }: { name: string; copy?: Service; original: string },
  view: ServicesView,
  { canaryService: goal }: NetworkGoal,
): Steering {
  const { context, selection } = view;
  if (!goal) return { writes: copy && !isDeleting(copy) ? [remove(copy)] : [] };
  const reowning = copy ? edit(copy, (draft) => reown(draft, context)) : [];
  if (reowning.length > 0) return { writes: reowning };
  const { label } = selection;
  if (goal === "inherited" || (copy && !label?.updated)) return { writes: [] };
  if (!label?.updated) return { writes: [], pending: "waiting for the new revision to get its label" };
  if (copy && isDeleting(copy)) return { writes: [], pending: `Service ${name} is still being deleted` };

  const original = requireService(view, source);
  const widened = widenedSelector(writtenSelector(original), widening(original, selection));
  const selector = { ...canarySelector(widened, selection), [label.key]: label.updated };
  // The API server gives the copy node ports of its own.
  const allocated = new Map(copy?.spec.ports?.map((port) => [port.name, port.nodePort]));
  const ports = original.spec.ports?.map((port) => ({ ...port, nodePort: allocated.get(port.name) }));
  if (copy) return { writes: edit(copy, (draft) => Object.assign(draft.spec, { selector, ports })) };

  const isRouted = routedIn(view).some(({ service }) => service === source);
  const metadata = {
    namespace: context.namespace,
    name,
    ownerReferences: context.owners,
    labels: copiedLabels(original),
    annotations: {
      ...copiedAnnotations(original),
      ...madeFor(context),
      ...(!isRouted && { [PINNED_FOR]: selection.holder }),
    },
  };
  const spec = { ...internalSpec(original, isRouted), selector, ports };
  return { writes: [create({ ...SERVICE, metadata, spec })] };
}

function copiedLabels({ metadata: { labels = {} } }: Service): Labels {
  const kept = withoutToolMarks(labels);
  return Object.fromEntries(
    Object.entries(labels).filter(([key]) => key !== PINNED && (key in kept || MONITORED_BY.includes(key))),
  );
}

function copiedAnnotations({ metadata: { annotations } }: Service): Labels {
  const kept = Object.entries(withoutToolMarks(annotations))
    .filter(([key]) => ![PINNED, PINNED_FOR, SET_ASIDE].includes(key))
    .filter(([key]) => !CLAIMS_ADDRESS.some((claim) => claim.test(key)))
    .flatMap(([key, value]) => {
      if (key !== NETWORK_ENDPOINT_GROUPS) return [[key, value]];
      // The annotation's other part, `exposed_ports`, names endpoint groups in Google Cloud, which the original owns.
      return /"ingress"\s*:\s*true/.test(value) ? [[key, '{"ingress":true}']] : [];
    });
  return Object.fromEntries(kept);
}

/** The copy's spec. Only routes lead to it, so it needs no address outside the cluster. */
function internalSpec({ spec }: Service, isRouted: boolean): ServiceSpec {
  const { type, clusterIP, externalTrafficPolicy } = spec;
  return {
    // Some load balancers reach a route's backends by node port.
    ...(type === "NodePort" && isRouted ? { type, externalTrafficPolicy } : { type: "ClusterIP" }),
    clusterIP: clusterIP === "None" ? clusterIP : undefined,
    ...pick(spec, FLOW_FIELDS),
  };
}

function canarySelector(selector: Labels, { canaryLabels, appendLabels }: Selection): Labels {
  const patch = Object.entries(canaryLabels).filter(([key]) => appendLabels || key in selector);
  return { ...selector, ...Object.fromEntries(patch) };
}
