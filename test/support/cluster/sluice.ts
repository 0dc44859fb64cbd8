import { expect } from "vitest";
import { command, type Outcome } from "./commands.ts";

/** Returns a way to run the built `sluice` that fails unless it exits with `code`. `read` picks the output to return. */
export function sluiceReading(read: (outcome: Outcome) => string) {
  return (bundle: string, kubeconfig: string, namespace: string) =>
    async (line: string, code = 0): Promise<string> => {
      const outcome = await command(bundle, kubeconfig, namespace).run(line.split(" "));
      expect(outcome.code, outcome.stdout + outcome.stderr).toBe(code);
      return read(outcome);
    };
}
