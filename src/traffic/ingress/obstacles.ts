// Ingresses that a canary Ingress cannot split exactly. Each function returns the cause, or undefined.

import { type Ingress, INGRESS } from "../../core/kinds.ts";
import type { Split } from "../../core/split.ts";
import type { RouteContext } from "../router.ts";
import { adviceToAnnotate, classInDoubt, classNames } from "./class-type.ts";
import { ALB, MSE, NGINX } from "./matches.ts";
import { type HostPath, pathsOf, placeOf } from "./paths.ts";

export type Obstacle = (ingress: Ingress, split: Split, context: RouteContext) => string | undefined;

const leadsTo = ({ backend }: HostPath, { stableService }: RouteContext): boolean =>
  backend.service?.name === stableService;

/** All these controllers pair a canary's path with the path of the same name in an ordinary Ingress. */
export const unpairable: Obstacle = (ingress, _split, context) => {
  const { annotations = {} } = ingress.metadata;
  if (isCanary(ingress)) return "it is a canary itself; name the Ingress that it belongs to";
  const bypass = [`${NGINX}ssl-passthrough`, `${MSE}destination`].find(
    (key) => (annotations[key] ?? "false") !== "false",
  );
  if (bypass) return `requests pass its paths by, because of ${bypass}`;

  const paths = pathsOf(ingress);
  const ours = paths.filter((path) => leadsTo(path, context));
  const unnamed = ours.find(({ path }) => !path);
  if (unnamed) return `a path to Service ${context.stableService} is empty; write it as /`;
  const twice = ours.find((path) =>
    paths.some(
      (other) => other !== path && placeOf(other) === placeOf(path) && other.pathType === path.pathType,
    ),
  );
  if (twice) return `it has the path ${placeOf(twice)} twice; remove one`;

  const { defaultBackend, rules = [] } = ingress.spec;
  if (defaultBackend?.service?.name !== context.stableService) return undefined;
  const isCovered = (host: string | undefined): boolean =>
    paths.some((each) => each.host === host && each.path === "/" && each.pathType !== "Exact");
  const open = rules.length > 0 ? rules.find(({ host }) => !isCovered(host)) : {};
  return open && `its defaultBackend cannot have a canary; add the path / for ${open.host ?? "any host"}`;
};

/**
 * Traefik's nginx provider tries longer rules first. With a header added, the canary's rule for `/` gets ahead of the
 * one for `/api`.
 */
export const nginxObstacle: Obstacle = (ingress, split, context) => {
  const doubted =
    split.matches?.some(({ headers }) => headers?.length) && classInDoubt(ingress, context.snapshot);
  const wins = (other: HostPath, ours: HostPath): boolean =>
    other.host === ours.host
      ? mayContain(ours, other)
      : coversHost(ours, other) && (mayContain(ours, other) || mayContain(other, ours));
  const robbed = doubted && foreignPath(ingress, context, wins);
  if (!robbed) return unpairable(ingress, split, context);
  return (
    `Traefik's nginx provider would send the canary matching requests for ${placeOf(robbed)} too; use a weight or ` +
    `an HTTPRoute. If ingress-nginx itself serves it, ${adviceToAnnotate(doubted)}`
  );
};

/** For a weight, Alibaba Cloud's ALB changes the user's rule. For a match, it adds a rule ahead of all others. */
export const aliyunObstacle: Obstacle = (ingress, split, context) => {
  const paths = pathsOf(ingress);
  const ours = paths.filter((path) => leadsTo(path, context));
  if (ours.some(({ backend }) => backend.service?.port?.name === "use-annotation"))
    return "a path with use-annotation cannot have a canary; name the Service's port";
  // ALB pairs the canary's path with the user's by its text, whatever the path types.
  const all = pathsOfClass(ingress, context).map(placeOf);
  const namesake = ours.find((path) => all.indexOf(placeOf(path)) !== all.lastIndexOf(placeOf(path)));
  if (namesake) return `the path ${placeOf(namesake)} is there twice; remove one`;
  if (!split.matches) return unpairable(ingress, split, context);

  const { annotations = {} } = ingress.metadata;
  const lost = ["conditions", "actions"].map((kind) => `${ALB}${kind}.${context.stableService}`);
  const key = lost.find((each) => each in annotations);
  if (key) return `the canary's rule would lack ${key}; use a weight`;
  if (annotations[`${ALB}order`] === "1") return `the canary's rule has to come first; raise ${ALB}order`;
  const places = paths.map(placeOf);
  const robbed = foreignPath(ingress, context, (other, path) => {
    const isEarlier = places.slice(0, places.indexOf(placeOf(path))).includes(placeOf(other));
    const sharesHost = coversHost(path, other) || coversHost(other, path);
    return sharesHost && (mayContain(path, other) || (isEarlier && mayContain(other, path)));
  });
  if (robbed) return `the canary's rule would take requests from ${placeOf(robbed)}; use a weight`;
  return unpairable(ingress, split, context);
};

/** A path to another Service that clashes with one of ours. */
function foreignPath(
  ingress: Ingress,
  context: RouteContext,
  clashes: (other: HostPath, ours: HostPath) => boolean,
): HostPath | undefined {
  const ours = pathsOf(ingress).filter((path) => leadsTo(path, context));
  return pathsOfClass(ingress, context).find(
    (other) => !leadsTo(other, context) && ours.some((path) => clashes(other, path)),
  );
}

/** The paths of every Ingress of this class in the namespace. A release reads no other namespace. */
function pathsOfClass(ingress: Ingress, { snapshot, namespace }: RouteContext): HostPath[] {
  return snapshot
    .list<Ingress>({ ...INGRESS, namespace })
    .filter((each) => !isCanary(each) && classNames(each)[0] === classNames(ingress)[0])
    .flatMap(pathsOf);
}

export function isCanary({ metadata: { annotations = {} } }: Ingress): boolean {
  return [NGINX, ALB, MSE].some((prefix) => annotations[`${prefix}canary`] === "true");
}

function coversHost({ host: wide }: HostPath, { host = "" }: HostPath): boolean {
  return !wide || wide === host || (wide.startsWith("*") && host.endsWith(wide.slice(1)));
}

/** Whether `wide` may take requests for `narrow`. A path may be a pattern, so only its literal start is compared. */
function mayContain(wide: HostPath, narrow: HostPath): boolean {
  const stem = ({ path = "" }: HostPath): string => path.replace(/\/?(\.?[*?([].*)?$/, "");
  return wide.pathType === "Exact" ? stem(narrow) === stem(wide) : stem(narrow).startsWith(stem(wide));
}
