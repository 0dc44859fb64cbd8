// A step's `requestHeaderModifier` as the annotations of Higress and MSE.

import { Problem } from "../../core/problem.ts";
import type { HeaderModifier } from "../../core/split.ts";
import type { Annotations } from "./matches.ts";

/**
 * The canary's route does not inherit the user's header changes, so these annotations have both the user's and the
 * step's.
 */
export function headerControl(
  prefix: string,
  stable: Annotations,
  modifier: HeaderModifier = {},
): Annotations {
  const { set = [], add = [], remove = [] } = modifier;
  const line = ({ name, value }: { name: string; value: string }): string => {
    // They trim spaces and quotes, and read one header to a line.
    if (/^["'\s]|["'\s]$|\n/.test(value) || /^'|'$/.test(name))
      throw new Problem(
        `the header ${name} cannot be given that value; remove line breaks, and outer quotes or spaces`,
      );
    return `${name} ${value}`;
  };
  const controls: [verb: string, separator: string, entries: string[]][] = [
    ["update", "\n", set.map(line)],
    ["add", "\n", add.map(line)],
    ["remove", ",", remove],
  ];
  const keyOf = (verb: string): string => `${prefix}request-header-control-${verb}`;
  const nameIn = (entry: string): string => /[^\s"']+/.exec(entry)?.[0].toLowerCase() ?? "";
  const own = controls.flatMap(
    ([verb, separator]) => stable[keyOf(verb)]?.split(separator).map(nameIn) ?? [],
  );
  const clash = controls.flatMap(([, , entries]) => entries.map(nameIn)).find((name) => own.includes(name));
  if (clash)
    throw new Problem(`it changes the header ${clash} itself; give requestHeaderModifier another header`);
  return Object.fromEntries(
    controls
      .filter(([, , entries]) => entries.length > 0)
      .map(([verb, separator, entries]) => [
        keyOf(verb),
        [stable[keyOf(verb)]?.trim() || [], entries].flat().join(separator),
      ]),
  );
}
