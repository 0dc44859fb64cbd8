import { type Escape, inString } from "../../checks/template.ts";

/** A string in PromQL. */
export const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;

/** Strings in backticks are raw, and those in single quotes end at one. */
export const inPromql: Escape = (value, before) => {
  const open = before.replace(QUOTED, "").match(/["'`]/)?.[0];
  if (open === "`") return value.replaceAll("`", "");
  return open === "'" ? inString(value, before).replaceAll("'", "\\'") : inString(value, before);
};
