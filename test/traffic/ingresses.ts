// Generated Ingresses of every built-in class.

import fc from "fast-check";
import { CONTROLLERS, ingressClass } from "../support/manifests/ingress-classes.ts";
import { ingress } from "../support/manifests/routes.ts";
import { readAws } from "./aws-reader.ts";
import { HOST, literalPaths, matches, PATHS, requests, splits } from "./generators.ts";
import { readAliyunAlb, readHigress, readMse, readNginx } from "./ingress-readers.ts";
import type { Subject } from "./one-rule.ts";

const ALB = "alb.ingress.kubernetes.io/";
const HOSTS = [HOST, HOST, HOST, `b.${HOST}`, `*.${HOST}`, undefined];

const to = (name: string, port: object = { number: 80 }) => ({ service: { name, port } });
const TO_WEB = [to("web"), to("web"), to("web", { name: "http-81" })];

const rarely = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

interface Shape {
  hosts?: (string | undefined)[];
  pathTypes?: string[];
  /** Beside those that lead plainly to `web` and `blog`. */
  backends?: object[];
  annotations?: fc.Arbitrary<object>;
  defaults?: boolean;
}

/** One or two Ingresses, and their class. The first leads to `web`. No two paths are the same. */
function ingresses(controller: string, shape: Shape = {}) {
  const { hosts = HOSTS, pathTypes = ["Prefix", "Prefix", "Exact"], backends = [], defaults = true } = shape;
  const anyBackend = fc.constantFrom(...TO_WEB, to("blog"), to("blog"), ...backends);
  const entry = fc.record({
    host: fc.constantFrom(...hosts),
    path: fc.constantFrom("/", ...PATHS),
    pathType: fc.constantFrom(...pathTypes),
    backend: anyBackend,
    second: rarely(fc.constant(true)),
  });
  const parts = fc.record({
    entries: fc.uniqueArray(entry, {
      minLength: 1,
      maxLength: 5,
      selector: ({ host, path, pathType }) => `${host} ${path} ${pathType}`,
    }),
    own: fc.constantFrom(...TO_WEB),
    defaultBackend: defaults ? rarely(anyBackend) : fc.constant(undefined),
    bareHost: defaults ? rarely(fc.constant({ host: `bare.${HOST}` })) : fc.constant(undefined),
    annotations: shape.annotations ?? fc.constant({}),
  });
  return parts.map(({ entries, own, defaultBackend, bareHost, annotations }) => {
    const all = entries.with(-1, { ...entries.at(-1), backend: own, second: undefined });
    const rulesOf = (chosen) =>
      [...new Set(chosen.map(({ host }) => host))].map((host) => ({
        host,
        http: {
          paths: chosen
            .filter((each) => each.host === host)
            .map(({ path, pathType, backend }) => ({ path, pathType, backend })),
        },
      }));
    const [first, second] = [undefined, true].map((which) =>
      rulesOf(all.filter((each) => each.second === which)),
    );
    const make = (spec, name) => ingress({ ingressClassName: "nginx", ...spec }, { name, annotations });
    return [
      make({ defaultBackend, rules: [...first, ...(bareHost ? [bareHost] : [])] }, "web"),
      ...(second.length > 0 ? [make({ rules: second }, "wiki")] : []),
      ingressClass("nginx", controller, {
        labels: defaults ? { "app.kubernetes.io/name": "ingress-nginx" } : {},
      }),
    ];
  });
}

/** A release lists every Ingress that leads to the Service. */
const named = (objects) =>
  objects.filter(
    ({ kind, spec }) => kind === "Ingress" && /"name":"(web|to-web[-\w]*)"/.test(JSON.stringify(spec)),
  );

/** Values that annotations and patterns take in their own way, and those that they would then mistake for them. */
const VALUES = ["1", "2", "a@b.c", "k=v, w", "a|b", "1*"];
const NEAR_MISSES = ["12", "a@bxc", "a", "always", "never"];

const awkward = fc
  .oneof(
    { weight: 5, arbitrary: fc.constantFrom(...VALUES).map((value) => ({ type: "Exact", value })) },
    {
      weight: 1,
      arbitrary: fc
        .constantFrom("^a@.*$", "^k=v, .$", "^1$|^2$", "^1{1,2}$")
        .map((value) => ({ type: "RegularExpression", value })),
    },
  )
  .map((test) => ({ headers: [{ name: "x", ...test }] }));

const requestsTo = (hosts: string[], methods: string[]) =>
  fc
    .tuple(requests({ hosts, methods }), fc.option(fc.constantFrom(...VALUES, ...NEAR_MISSES), { freq: 3 }))
    .map(([request, x]) => (x ? { ...request, headers: { ...request.headers, x } } : request));

const common = {
  named,
  splits: splits(fc.oneof(awkward, matches())),
  requests: requestsTo(
    [HOST, HOST, HOST, `b.${HOST}`, `c.${HOST}`, `bare.${HOST}`, "other.test"],
    ["GET", "POST"],
  ),
  runs: 200,
};

const withOwn = (annotations: object) => fc.constantFrom({}, annotations);

export const NGINX_INGRESSES: Subject = {
  ...common,
  reader: readNginx,
  objects: ingresses(CONTROLLERS.nginx, {
    annotations: withOwn({ "nginx.ingress.kubernetes.io/proxy-read-timeout": "9" }),
  }),
  weightBesideMatches: true,
  accepts: 0.4,
};

/** What Traefik reads as ingress-nginx does: it lets a longer prefix beat an exact path, and has one default backend. */
export const PORTABLE_NGINX_INGRESSES: Subject = {
  ...NGINX_INGRESSES,
  objects: ingresses(CONTROLLERS.nginx, {
    hosts: [HOST, HOST, `b.${HOST}`],
    pathTypes: ["Prefix"],
    defaults: false,
  }),
  requests: requestsTo([HOST, HOST, `b.${HOST}`], ["GET"]),
};

export const HIGRESS_INGRESSES: Subject = {
  ...common,
  reader: readHigress,
  objects: ingresses(CONTROLLERS.higress, {
    annotations: withOwn({ "higress.io/request-header-control-update": "own 1\n" }),
  }),
  accepts: 0.4,
};

export const MSE_INGRESSES: Subject = {
  ...common,
  reader: readMse,
  objects: ingresses(CONTROLLERS.mse, {
    annotations: withOwn({ "mse.ingress.kubernetes.io/request-header-control-update": "own 1" }),
  }),
  accepts: 0.4,
};

export const ALIYUN_INGRESSES: Subject = {
  ...common,
  reader: readAliyunAlb,
  objects: ingresses(CONTROLLERS["aliyun-alb"]),
  accepts: 0.25,
};

const group = (serviceName: string, weight: number) => ({ serviceName, servicePort: 80, weight });
const forward = (...targetGroups) => ({
  type: "forward",
  forwardConfig: { targetGroups, targetGroupStickinessConfig: { enabled: true, durationSeconds: 9 } },
});

const ACTIONS = {
  "to-web-and-blog": forward(group("web", 70), group("blog", 30)),
  "to-web-under-a-name-that-is-as-long-as-one-can-be": forward(group("web", 1), {
    targetGroupARN: "arn:legacy",
    weight: 2,
  }),
  "to-web-as-of-old": {
    Type: "forward",
    ForwardConfig: { TargetGroups: [{ ServiceName: "web", ServicePort: "80" }] },
  },
  drained: forward(group("web", 0), group("blog", 1)),
  closed: { type: "fixed-response", fixedResponseConfig: { statusCode: "503" } },
};

const CONDITIONS = [
  { field: "http-header", httpHeaderConfig: { httpHeaderName: "y", values: ["1"] } },
  { field: "http-request-method", httpRequestMethodConfig: { values: ["GET"] } },
  { field: "path-pattern", pathPatternConfig: { values: ["/z"] } },
  { field: "host-header", hostHeaderConfig: { values: ["other.test"] } },
];

const conditions = rarely(fc.constantFrom(...CONDITIONS).map((condition) => JSON.stringify([condition])));

export const AWS_INGRESSES: Subject = {
  ...common,
  reader: readAws,
  objects: ingresses(CONTROLLERS["aws-alb"], {
    pathTypes: ["Prefix", "Prefix", "Prefix", "Prefix", "Exact", "ImplementationSpecific"],
    backends: Object.keys(ACTIONS).map((name) => to(name, { name: "use-annotation" })),
    annotations: fc
      .record({
        [`${ALB}conditions.web`]: conditions,
        [`${ALB}conditions.blog`]: conditions,
        [`${ALB}conditions.to-web-and-blog`]: conditions,
        [`${ALB}transforms.web`]: rarely(fc.constant('[{"type":"url-rewrite"}]')),
        [`${ALB}target-group-attributes`]: rarely(fc.constant("stickiness.enabled=true")),
      })
      .map((own) => ({
        ...own,
        ...Object.fromEntries(
          Object.entries(ACTIONS).map(([name, action]) => [`${ALB}actions.${name}`, JSON.stringify(action)]),
        ),
      })),
  }),
  splits: splits(
    fc.oneof(
      awkward,
      matches(literalPaths),
      literalPaths.map((path) => ({ path })),
    ),
  ),
  runs: 400,
  accepts: 0.4,
};
