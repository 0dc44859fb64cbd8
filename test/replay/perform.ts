// Makes the requests of a recording to a real cluster, and compares what follows with the model's pictures.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createTwoFilesPatch } from "diff";
import { stringify } from "yaml";
import { POD, RELEASE } from "../../src/core/kinds.ts";
import { isDeleting, refOf } from "../../src/core/objects.ts";
import { BEHAVIOUR } from "../../src/playground/nodes/behaviour.ts";
import type { KubeClient } from "../../src/runtime/kube/client.ts";
import type { Request } from "../model/families/actor.ts";
import type { Scenario } from "../model/families/rollout/scenario.ts";
import { BROKEN, GRACE_SECONDS, versionOf } from "../model/world.ts";
import { kindsOf, pictureOf } from "./picture.ts";
import type { Scene } from "./recording.ts";

const POLL_MS = 1000;
/** A picture that outlasts a grace period is not one that the cluster merely passes through. */
const STEADY_MS = GRACE_SECONDS * 1000 + 500;
/** A cluster whose picture stays the same for this long has come to rest somewhere else. */
const PATIENCE_MS = 20_000;
const MAX_POLLS = 120;
const MAX_CONFLICTS = 10;

export class Performance {
  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string,
    private readonly scenario: Scenario,
  ) {}

  /** Returns the first difference, as a patch. */
  async play(scenes: Scene[]): Promise<string | undefined> {
    await this.client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: this.namespace } });
    for (const [index, { requests, picture }] of scenes.entries()) {
      for (const request of requests) await this.#make(request);
      const real = await this.#settle(picture);
      if (isDeepStrictEqual(real, picture)) continue;
      const [expected, found] = [picture, real].map((each) => stringify(each, { sortMapEntries: true }));
      return createTwoFilesPatch(`model, at rest ${index + 1}`, this.namespace, expected, found, "", "", {
        context: 8,
      });
    }
    return undefined;
  }

  async #settle(expected: object): Promise<object> {
    let [picture, since] = [undefined, 0];
    for (let polls = 0; polls < MAX_POLLS; polls++) {
      const kinds = kindsOf(this.scenario);
      const lists = await Promise.all(kinds.map((kind) => this.#list(kind)));
      const seen = pictureOf(this.scenario, (kind) => lists[kinds.indexOf(kind)]);
      if (!isDeepStrictEqual(seen, picture)) [picture, since] = [seen, performance.now()];
      const needed = isDeepStrictEqual(picture, expected) ? STEADY_MS : PATIENCE_MS;
      if (performance.now() - since >= needed) return picture;
      await sleep(POLL_MS);
    }
    throw new Error(`namespace ${this.namespace} does not come to rest`);
  }

  async #make(request: Request): Promise<void> {
    const { client, namespace } = this;
    if (request.verb === "create") {
      const { object } = request;
      await client.create(forStandInNodes({ ...object, metadata: { ...object.metadata, namespace } }));
    } else if (request.verb === "delete") {
      await client.delete(refOf(await this.#counterpart(request.object)));
    } else {
      await this.#update(request);
    }
  }

  /** As any client does, it reads again after a conflict. */
  async #update(request: Extract<Request, { verb: "update" }>, conflicts = 0): Promise<void> {
    const { ref, change, subresource } = request;
    const object = await this.#counterpart({ ...ref, metadata: ref });
    change(object);
    object.metadata.namespace = this.namespace;
    await this.client.replace(forStandInNodes(object), { subresource }).catch((error) => {
      if (error.status !== 409 || conflicts === MAX_CONFLICTS) throw error;
      return this.#update(request, conflicts + 1);
    });
  }

  /** Generated names differ, so any pod of the same version will do, and the Release is the one that runs. */
  async #counterpart(object) {
    const all = await this.#list(object);
    if (object.kind === RELEASE.kind) return all.find(({ status }) => status.progress.endedAt === undefined);
    const alike =
      object.kind === POD.kind
        ? all.filter((pod) => !isDeleting(pod) && versionOf(pod) === versionOf(object))
        : all;
    return alike.find(({ metadata }) => metadata.name === object.metadata.name) ?? alike[0];
  }

  async #list({ apiVersion, kind }): Promise<any[]> {
    return (await this.client.list({ apiVersion, kind, namespace: this.namespace })).items;
  }
}

/** The stand-in nodes learn from annotations how a pod behaves. */
function forStandInNodes(object) {
  const { template } = object.spec;
  if (!template) return object;
  const annotations = { [`${BEHAVIOUR}unready`]: String(versionOf(object) === BROKEN) };
  return {
    ...object,
    spec: { ...object.spec, template: { ...template, metadata: { ...template.metadata, annotations } } },
  };
}
