// A release of the revision that is stable already. Its pods are the new ones and the stable ones at once.

import { type Driver, type Observed, wrapDriver } from "../../driver.ts";

/** The pods of the revision under release count as stable ones too. */
export function unchanged(own: Driver): Driver {
  return wrapDriver(own, (observed) => {
    const { state } = observed;
    if (state.template === "stable" || state.stable.pods > 0) return observed;
    return { ...observed, state: { ...state, stable: state.updated } };
  });
}

/** A revision that no pod has. */
const NO_REVISION = "(none)";

/** An abort keeps the pods of the revision under release, since they are stable. It removes only the strays. */
export function abortingAsRollback(own: Driver, reverting: boolean): Driver {
  return wrapDriver(own, (observed, workload, context) => {
    const stableRevision =
      context.target.stableRevision || observed.label.stable || (observed.label.updated ?? "");
    const target = { ...context.target, revision: NO_REVISION, stableRevision };
    const rollback = (): Observed => own.observe(workload, { ...context, target });
    return {
      ...observed,
      state: reverting ? { ...rollback().state, template: observed.state.template } : observed.state,
      converge: (goal) => (goal.action === "revert" ? rollback() : observed).converge(goal),
    };
  });
}
