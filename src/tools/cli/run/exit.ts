import { warn } from "../terminal.ts";

/** The exit code of what is neither done nor failed. */
export const NOT_YET = 3;

export function notYet(message: string): void {
  process.exitCode = NOT_YET;
  warn(`${message}. If that lasts, run: sluice doctor`);
}
