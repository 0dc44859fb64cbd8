import type { RequestMatch } from "../../../core/split.ts";
import { type Abilities, testsPath } from "../../abilities.ts";
import { COOKIE } from "../matches.ts";

export const AWS_ABILITIES: Abilities = {
  name: "Ingress class aws-alb",
  weights: true,
  headers: ["Exact"],
  queryParams: ["Exact"],
  paths: ["Exact", "PathPrefix"],
  alternatives: true,
  headerModifier: [],
  weightBesideMatches: false,
  // AWS promises no time. This is 15 s for a change to spread, and one health check at the default interval.
  lagSeconds: 30,
  inForce: "The canary's TargetGroupBindings",
  limits: {
    summary: "Values are compared in any case. Five values in a rule, hosts and paths included",
    faultOf: ({ matches = [] }) => matches.map(matchFault).find((fault) => fault !== undefined),
  },
};

/** A rule that the load balancer refuses would stop the controller for every Ingress of the group. */
function matchFault(match: RequestMatch): string | undefined {
  const { path, headers = [], queryParams = [] } = match;
  for (const { name, value } of headers) {
    if (name === COOKIE) return "it tests no cookie; match a header";
    if (name.toLowerCase() === "host" || name.length > 40 || name.includes("*"))
      return `it cannot test the header ${name}; use a name of up to 40 characters, other than Host`;
    if (!/^(?!.*[*?])[ -~]{1,128}$/.test(value))
      return `the value for ${name} has to be up to 128 ASCII characters, without the wildcards * and ?`;
  }
  // AWS does not say whether it decodes a query before comparing.
  const encoded = queryParams.find((test) =>
    [test.name, test.value].some((text) => !/^[-\w.~]{1,128}$/.test(text)),
  );
  if (encoded)
    return `the query parameter ${encoded.name} and its value may have only letters, digits and - . _ ~`;
  if (testsPath(match) && !/^[-\w.$/~'@:+&]{1,126}$/.test(path?.value ?? ""))
    return "a path may have up to 126 letters, digits and _ - . $ / ~ ' @ : + &";
  return undefined;
}
