// Ways to mislead the real reconcilers, so that they break a promise.

import { START } from "../../../src/rehearsal/cluster/simulation.ts";
import type { Wrap } from "../controller/sluice.ts";

export const rewrite = (value, from: string | RegExp, to: string) =>
  value && JSON.parse(JSON.stringify(value).replaceAll(from, to));

/** The reconciler reads objects whose JSON has `to` in the place of `from`. */
export function misread(from: string | RegExp, to: string): Wrap {
  return (reconcile) => (environment) => {
    const { snapshot } = environment;
    const get = (ref) => rewrite(snapshot.get(ref), from, to);
    const list = (query) => rewrite(snapshot.list(query), from, to);
    return reconcile({ ...environment, snapshot: { get, list } });
  };
}

/** What it writes has `to` in the place of `from`. */
export function miswrite(from: string, to: string): Wrap {
  return (reconcile) => (environment) => rewrite(reconcile(environment), from, to);
}

export const fastClock: Wrap = (reconcile) => (environment) => {
  const actions = reconcile({ ...environment, now: START + 10 * (environment.now - START) });
  return { ...actions, wakeAt: actions.wakeAt && Math.ceil(START + (actions.wakeAt - START) / 10) };
};

export const noAlarm: Wrap = (reconcile) => (environment) => ({
  ...reconcile(environment),
  wakeAt: undefined,
});

const podsReady = misread('"type":"Ready","status":"False"', '"type":"Ready","status":"True"');
const setsAvailable = misread(/"availableReplicas":\d+/g, '"availableReplicas":9');
export const allReady: Wrap = (reconcile) => podsReady(setsAvailable(reconcile));
