import { INGRESS_CLASS } from "../../../src/traffic/ingress/class-type.ts";

/** What each built-in class's controller calls itself. */
export const CONTROLLERS = {
  nginx: "k8s.io/ingress-nginx",
  higress: "higress.io/higress-controller",
  mse: "mse.alibabacloud.com/ingress",
  "aliyun-alb": "ingress.k8s.alibabacloud/alb",
  "aws-alb": "ingress.k8s.aws/alb",
};

export const TRAEFIK = "traefik.io/ingress-controller";

export const ingressClass = (name, controller, metadata = {}) => ({
  ...INGRESS_CLASS,
  metadata: { name, ...metadata },
  spec: { controller },
});
