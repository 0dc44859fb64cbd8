import { test } from "vitest";
import {
  ALIYUN_INGRESSES,
  AWS_INGRESSES,
  HIGRESS_INGRESSES,
  MSE_INGRESSES,
  NGINX_INGRESSES,
} from "./ingresses.ts";
import { expectOneRule } from "./one-rule.ts";

test.each([
  ["nginx", NGINX_INGRESSES],
  ["higress", HIGRESS_INGRESSES],
  ["mse", MSE_INGRESSES],
  ["aliyun-alb", ALIYUN_INGRESSES],
  ["aws-alb", AWS_INGRESSES],
])("a split of Ingresses of the class %s changes which Service answers, and nothing else", (_name, subject) =>
  expectOneRule(subject),
);
