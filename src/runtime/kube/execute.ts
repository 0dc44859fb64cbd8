import type { Actions } from "../../core/actions.ts";
import { execute, type Execution, type Task } from "../../core/execute.ts";

/** Carries out a pass, with `perform` doing its I/O. An error of `perform` ends the pass, and is thrown. */
export async function executeWith(
  actions: Actions,
  perform: (task: Task) => Promise<boolean>,
): Promise<Execution> {
  const execution = execute(actions);
  let step = execution.next();
  while (!step.done) step = execution.next(await perform(step.value));
  return step.value;
}
