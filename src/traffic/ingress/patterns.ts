// Several values, or one that an annotation cannot hold, as one regular expression.

import { Problem } from "../../core/problem.ts";
import type { ValueMatch } from "../../core/split.ts";

/** ingress-nginx drops a pattern that has any other character, with only a line in its log. */
const ACCEPTED = /^[-\w.~/:^$[\](){}*+?|&=\\]*$/;

/** An escape, a count, the opening of a special group, or one character. */
const TOKEN = /\\.|\{\d*,\d*\}|\(\?[^:]|./g;

/** A pattern that matches exactly the values that pass one of the tests. PCRE and RE2 read it alike. */
export function patternOf(tests: ValueMatch[]): string {
  const unusual = tests.find(({ value }) => /[^ -~]/.test(value));
  if (unusual) throw new Problem(`the value for ${unusual.name} is not printable ASCII`);
  const parts = tests.map(({ type, value }) =>
    type === "RegularExpression" ? value : `^${value.replace(/[^\w-]/g, byCode)}$`,
  );
  // Captures of the other parts would renumber a back reference, and `\Q` quotes to the end.
  const fragile = parts.length > 1 && parts.find((part) => /\\[1-9Q]/.test(part));
  if (fragile)
    throw new Problem(`the pattern ${fragile} cannot be joined with others; give it a step of its own`);
  return parts.length === 1 ? parts.join() : parts.map((part) => `(?:${part})`).join("|");
}

/** The same pattern, in the characters that ingress-nginx accepts. */
export function spelledForNginx(pattern: string): string {
  return pattern.replace(TOKEN, (token) => {
    if (ACCEPTED.test(token)) return token;
    if (/^\\?.$/.test(token) && !pattern.includes("\\Q")) return byCode(token.slice(-1));
    throw new Problem(`ingress-nginx ignores a pattern that has ${token}; write it another way`);
  });
}

function byCode(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16)}`;
}
