import { LIMITS, overLimit } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { CheckContext, Window } from "./context.ts";

/** Makes a value safe where it stands. `before` is the template up to there. */
export type Escape = (value: string, before: string) => string;

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export const inUrl: Escape = (value) => encodeURIComponent(value);
export const inString: Escape = (value) => JSON.stringify(value).slice(1, -1);

export interface Scope {
  context: CheckContext;
  arm: "canary" | "stable";
  window: Window;
}

/** Puts the arm's values in place of `${...}`. Throws a `Problem` if one does not exist. */
export function fill(template: string, scope: Scope, escape: Escape): string {
  let length = template.length;
  return template.replace(PLACEHOLDER, (_placeholder, name: Variable, offset: number) => {
    const before = template.slice(0, offset);
    const isPattern = name === "pods" || /[=!]~\s*["'`][^"'`]*$/.test(before);
    const values = valuesOf(name, scope);
    const text = escape((isPattern ? values.map(escapeRegExp) : values).join("|"), before);
    length += text.length;
    if (length > LIMITS.request.most) throw new Problem(overLimit(LIMITS.request));
    return text;
  });
}

/** The query as evidence: the list of pods, which has no bound, is left out. */
export function shown(template: string, scope: Scope, escape: Escape): string {
  const count = scope.context[scope.arm].pods.length;
  return fill(template.replaceAll("${pods}", `<${count} ${count === 1 ? "pod" : "pods"}>`), scope, escape);
}

function valuesOf(name: Variable, { context, arm, window }: Scope): string[] {
  const { pods, revision, service } = context[arm];
  switch (name) {
    case "namespace":
      return [context.namespace];
    case "pods":
      if (pods.length === 0) throw new Problem(`the ${arm} revision has no pods`);
      return pods.toSorted();
    case "revision":
      return [revision];
    case "service":
      if (!service) throw new Problem(`no Service leads to the ${arm} revision alone: select by \${pods}`);
      return [service];
    case "from":
    case "to":
      return [String(Math.floor(window[name] / 1000))];
  }
}

export const SIDE_VARIABLES = ["pods", "revision", "service"] as const;
export const VARIABLES = ["namespace", ...SIDE_VARIABLES, "from", "to"] as const;
export type Variable = (typeof VARIABLES)[number];
export const PLACEHOLDER = /\$\{([^}]*)\}/g;
