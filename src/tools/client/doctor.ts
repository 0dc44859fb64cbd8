// Checks an installation, with the caller's own rights. It changes nothing.

import { X509Certificate } from "node:crypto";
import { API_GROUPS, type GroupsOff, OFF_BY_DEFAULT } from "../../apis/groups.ts";
import type { CustomResourceDefinition } from "../../core/crd.ts";
import { type Deployment, DEPLOYMENT } from "../../core/kinds.ts";
import { refOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Endpoint } from "../../runtime/admission/endpoint.ts";
import { enforcementPolicies } from "../../runtime/admission/enforcement/policy.ts";
import { type AdmissionObject, clientConfigsOf, manifests } from "../../runtime/admission/manifests.ts";
import { probe } from "../../runtime/admission/probe.ts";
import type { Webhook } from "../../runtime/admission/webhook.ts";
import { WITH_POLICY } from "../../runtime/admission/workloads/webhooks.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { ApiError, messageOf } from "../../runtime/kube/errors.ts";
import { imagesOf } from "../../workloads/template.ts";
import {
  diagnoseHoldPolicy,
  diagnoseShards,
  type Diagnosis,
  type DoctorResult,
} from "../install/diagnosis.ts";
import { leftovers } from "./leftovers.ts";
import { readOnce } from "./live.ts";
import { diagnosePolicies, diagnoseUnknownKinds } from "./policy-findings.ts";
import { controllerRights, ownRights } from "./rights.ts";

const EXPIRY_WARNING_DAYS = 14;
const START = "start the controller, which installs them";

function expected(groupsOff: GroupsOff): AdmissionObject[] {
  return manifests({
    namespace: "",
    user: "",
    endpoint: { type: "service", namespace: "", name: "" },
    groupsOff,
  });
}

/** The operator's choice of APIs shows in what the validating webhooks cover. */
async function groupsOffIn(client: KubeClient): Promise<GroupsOff> {
  const wanted = expected([]).find(({ kind }) => kind === "ValidatingWebhookConfiguration");
  // A failure to read it is reported by the checks.
  const found = wanted && (await client.get<{ webhooks?: Webhook[] }>(refOf(wanted)).catch(() => undefined));
  const covered = found?.webhooks?.flatMap(({ rules = [] }) =>
    rules.flatMap(({ apiGroups = [] }) => apiGroups),
  );
  return covered ? Object.values(API_GROUPS).filter((group) => !covered.includes(group)) : OFF_BY_DEFAULT;
}

/** Workloads are looked for in `scope`, or everywhere. Rights are those in `namespace`. */
export async function diagnose(
  client: KubeClient,
  namespace: string,
  scope: string | undefined,
): Promise<Diagnosis[]> {
  const { gitVersion } = await client.request<{ gitVersion: string }>("GET", "/version");
  const off = await groupsOffIn(client);
  const installed = (suffix: string): Promise<Installed[]> =>
    lookUp(
      client,
      expected(off).filter(({ kind }) => kind.includes(suffix)),
    );
  const checks: Record<string, () => Promise<DoctorResult | DoctorResult[]>> = {
    "API server": async () => ({ result: "ok", message: `Kubernetes ${gitVersion}` }),
    CRDs: async () => definitions(await installed("CustomResourceDefinition")),
    Webhooks: async () => registration(await installed("WebhookConfiguration")),
    Policies: async () =>
      presence([
        ...(await installed("AdmissionPolicy")),
        ...(await lookUp(client, enforcementPolicies({}, "", ""))),
      ]) ?? { result: "ok", message: "in place" },
    Certificate: async () => certificate(await installed("WebhookConfiguration"), Date.now()),
    Controller: async () => answering(client, namespace, await installed("WebhookConfiguration"), off),
    Outages: () => diagnoseHoldPolicy(client),
    Shares: () => diagnoseShards(client, scope),
    Rivals: () => rivals(client),
    "Its rights": async () =>
      controllerRights(
        client,
        namespace,
        (await installed("AdmissionPolicy")).map(({ found }) => found),
      ),
    "Your rights": () => ownRights(client, namespace),
    Workloads: () => readOnce(client, (snapshot) => leftovers(snapshot, scope)),
    "Rollout policies": () => diagnosePolicies(client, scope),
    "Labelled kinds": () => diagnoseUnknownKinds(client, scope),
  };
  const outcomes = Object.entries(checks).map(async ([check, run]) =>
    [await run().catch(inconclusive)].flat().map((outcome) => ({ check, ...outcome })),
  );
  return (await Promise.all(outcomes)).flat();
}

interface Installed {
  wanted: AdmissionObject;
  found?: AdmissionObject;
}

function lookUp(client: KubeClient, objects: AdmissionObject[]): Promise<Installed[]> {
  return Promise.all(
    objects.map(async (wanted) => ({ wanted, found: await client.get<AdmissionObject>(refOf(wanted)) })),
  );
}

function inconclusive(error: unknown): DoctorResult {
  const cause = error instanceof Problem ? error.cause : error;
  return {
    result: cause instanceof ApiError && cause.status === 403 ? "unknown" : "failed",
    message: messageOf(error),
  };
}

function presence(objects: Installed[]): DoctorResult | undefined {
  const missing = new Set(objects.filter(({ found }) => !found).map(({ wanted }) => wanted.metadata.name));
  return missing.size > 0
    ? { result: "failed", message: `missing ${[...missing].join(", ")}: ${START}` }
    : undefined;
}

function definitions(objects: Installed[]): DoctorResult {
  const served = (crd: AdmissionObject | undefined): string[] =>
    (crd as CustomResourceDefinition | undefined)?.spec.versions
      .filter((version) => version.served)
      .map(({ name }) => name) ?? [];
  const behind = objects.find(({ wanted, found }) =>
    served(wanted).some((name) => !served(found).includes(name)),
  );
  return (
    presence(objects) ??
    (behind
      ? {
          result: "failed",
          message: `${behind.wanted.metadata.name} does not serve ${served(behind.wanted).join(" and ")}: restart the controller`,
        }
      : { result: "ok", message: `all ${objects.length} are served` })
  );
}

function registration(objects: Installed[]): DoctorResult {
  const names = (of: "wanted" | "found"): string[] =>
    objects.flatMap((object) => object[of]?.webhooks?.map(({ name }) => name) ?? []);
  const foreign = names("found").filter((name) => !name.endsWith(".sluice.dev"));
  const missing = names("wanted").filter((name) => !names("found").includes(name));
  if (foreign.length > 0)
    return {
      result: "failed",
      message: `${foreign.join(", ")} belong to another controller: stop it, and restart Sluice`,
    };
  const ofPolicies = missing.filter((name) => name.includes(WITH_POLICY));
  if (ofPolicies.length > 0)
    return (
      presence(objects) ?? {
        result: "failed",
        message: `missing ${ofPolicies.join(", ")}, so a policy's label may hold no update: restart or upgrade the controller`,
      }
    );
  return (
    presence(objects) ??
    (missing.length > 0
      ? {
          result: "warning",
          message: `missing ${missing.join(", ")}: the controller is of another version, or they were edited`,
        }
      : { result: "ok", message: `all ${names("found").length} are registered` })
  );
}

function certificate(objects: Installed[], now: number): DoctorResult {
  const bundles = new Set(
    objects
      .flatMap(({ found }) => (found ? clientConfigsOf(found) : []))
      .map(([, config]) => config.caBundle),
  );
  if (bundles.size === 0) return { result: "unknown", message: "there is no webhook to read it from" };
  const lastDay = (bundle = ""): number => {
    const pems =
      Buffer.from(bundle, "base64")
        .toString()
        .match(/-+BEGIN CERTIFICATE[^]+?END CERTIFICATE-+/g) ?? [];
    return Math.max(0, ...pems.map((pem) => Date.parse(new X509Certificate(pem).validTo)));
  };
  const end = Math.min(...[...bundles].map(lastDay));
  const fix = "a controller that is running renews it, unless another tool overwrites caBundle";
  if (end <= now) return { result: "failed", message: `a webhook has no valid CA certificate: ${fix}` };
  const message = `its CA is valid until ${new Date(end).toISOString().slice(0, 10)}`;
  return end - now < EXPIRY_WARNING_DAYS * 86_400_000
    ? { result: "warning", message: `${message}: ${fix}` }
    : { result: "ok", message };
}

/** The same dry run that the controller's readiness rests on. */
async function answering(
  client: KubeClient,
  namespace: string,
  objects: Installed[],
  off: GroupsOff,
): Promise<DoctorResult> {
  const { service, url } =
    objects.find(({ found }) => found?.webhooks)?.found?.webhooks?.[0]?.clientConfig ?? {};
  const address = url === undefined ? undefined : new URL(url);
  const endpoint: Endpoint | undefined = address
    ? { type: "url", host: address.hostname.replace(/^\[|\]$/g, ""), port: Number(address.port || 443) }
    : service && { type: "service", namespace: service.namespace, name: service.name };
  if (!endpoint) return { result: "failed", message: "no webhook names it, so it is not installed" };
  const fault = await probe(client, namespace, endpoint, { groupsOff: off });
  if (!fault) return { result: "ok", message: "it answers the API server" };
  if (/ is forbidden: User |^namespaces ".*" not found/.test(fault))
    return { result: "unknown", message: fault };
  return {
    result: "failed",
    message: `it does not answer, so new versions are refused. Start it, or free a workload with "sluice detach". The API server says: ${fault}`,
  };
}

async function rivals(client: KubeClient): Promise<DoctorResult | DoctorResult[]> {
  const selector = { matchLabels: { "control-plane": "controller-manager" } };
  const { items } = await client.list<Deployment>({ ...DEPLOYMENT, selector });
  const running = items.filter(
    ({ spec }) =>
      spec.replicas !== 0 &&
      imagesOf([spec.template]).some((image) => /(^|\/)kruise-rollout([:@]|$)/.test(image)),
  );
  if (running.length === 0) return { result: "ok", message: "no Deployment runs Kruise Rollouts" };
  return running.map(({ metadata: { namespace, name } }) => ({
    result: "failed",
    message: `Kruise Rollouts would fight over the same objects: kubectl scale deployment ${name} -n ${namespace} --replicas 0`,
  }));
}
