import type { Actions } from "../core/actions.ts";
import { attempt, Problem } from "../core/problem.ts";
import type { Environment } from "../release/environment.ts";
import { unreportedRefusal } from "./words.ts";

/** The status of the object that a pass is about. */
export interface StatusLine {
  message?: string;
  show(message: string): Actions;
}

/** What `reconcile` wants done, unless a problem or a refusal has to be shown first. With no object, a problem is thrown. */
export function showingSetbacks(
  reconcile: () => Actions,
  status: StatusLine | undefined,
  { refusal }: Environment,
): Actions {
  if (!status) return reconcile();
  const actions = attempt(reconcile);
  if (actions instanceof Problem) return status.show(actions.message);
  const message = unreportedRefusal(actions, refusal, status.message);
  return message ? { ...status.show(message), reportsRefusal: true } : actions;
}
