// The fixtures' format. A file has the moments of one scene, each as its difference from an earlier one.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import type { CustomResourceDefinition } from "../../src/core/crd.ts";
import { isObject } from "../../src/core/json.ts";
import { ENDPOINT_SLICE } from "../../src/core/kinds.ts";
import { type KubeObject, sameKind } from "../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { compactYaml } from "../support/compact-yaml.ts";
import type { Sequel } from "./sequel.ts";

export const NAMESPACE = "shop";
export const CRDS_FILE = "crds.yaml";

export interface Moment {
  name: string;
  time: number;
  objects: KubeObject[];
  /** The object that the release is for, as its user wrote it. */
  owner: KubeObject;
}

export interface Fixture extends Moment {
  /** What the build that stored it did next. */
  sequel: Sequel;
}

/** By `apiVersion kind name`. */
type Objects = Record<string, any>;

interface SceneFile {
  owner: KubeObject;
  moments: Record<string, { after?: string; time: string; sequel: Sequel; objects: Objects }>;
}

/** The folders of fixtures, each named for the commit that stored them. */
export const BUILDS = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

const read = (...path: string[]) =>
  parse(readFileSync(join(import.meta.dirname, ...path), "utf8"), { maxAliasCount: -1 });

export function crdsOf(build: string): CustomResourceDefinition[] {
  return read(build, CRDS_FILE);
}

export function scenesOf(build: string): string[] {
  const files = readdirSync(join(import.meta.dirname, build)).filter((file) => file !== CRDS_FILE);
  return files.map((file) => basename(file, ".yaml"));
}

export function fixturesOf(build: string, scene: string): Fixture[] {
  const { owner, moments }: SceneFile = read(build, `${scene}.yaml`);
  const states: Record<string, Objects> = {};
  return Object.entries(moments).map(([name, { after = "", time, sequel, objects }]) => {
    const state = (states[name] = merged(states[after], objects));
    return { name, time: Date.parse(time), sequel, owner, objects: listed(state) };
  });
}

export function sceneText(fixtures: Fixture[], comment: string): string {
  const states: [name: string, objects: Objects][] = [];
  const moments: SceneFile["moments"] = {};
  for (const { name, time, sequel, objects } of fixtures) {
    const state = keyed(objects);
    const [nearest = { objects: state }] = states
      .map(([after, earlier]) => ({ after, objects: difference(earlier, state) }))
      .toSorted((a, b) => JSON.stringify(a).length - JSON.stringify(b).length);
    moments[name] = { time: new Date(time).toISOString(), sequel, ...nearest };
    states.push([name, state]);
  }
  return compactYaml({ owner: fixtures[0]?.owner, moments }, { comment });
}

/** The objects as they come back from a file. */
export function asFiled(objects: KubeObject[]): KubeObject[] {
  return listed(keyed(objects));
}

function keyed(objects: KubeObject[]): Objects {
  const entries = objects
    .filter((each) => !sameKind(each, ENDPOINT_SLICE))
    .map(({ apiVersion, kind, metadata, ...rest }) => {
      const { name, namespace: _namespace, resourceVersion: _version, managedFields, ...others } = metadata;
      const ours = managedFields?.find(({ manager }) => manager === FIELD_MANAGER);
      return [
        `${apiVersion} ${kind} ${name}`,
        { metadata: { ...others, managedFields: ours && [ours] }, ...rest },
      ];
    });
  return JSON.parse(JSON.stringify(Object.fromEntries(entries)));
}

function listed(objects: Objects): KubeObject[] {
  return Object.entries(objects).map(([key, object]) => {
    const [apiVersion, kind, name] = key.split(" ");
    const namespace = kind === "WorkloadProfile" ? {} : { namespace: NAMESPACE };
    return { apiVersion, kind, ...object, metadata: { name, ...namespace, ...object.metadata } };
  });
}

/** Like a JSON Merge Patch, but a list that does not shrink is patched by index, as an object. */
function difference(from: any, to: any): any {
  const alike = Array.isArray(to)
    ? Array.isArray(from) && from.length <= to.length
    : isObject(from) && isObject(to);
  if (!alike) return to;
  const changed = Object.keys({ ...from, ...to }).filter((key) => !isDeepStrictEqual(from[key], to[key]));
  return Object.fromEntries(changed.map((key) => [key, key in to ? difference(from[key], to[key]) : null]));
}

function merged(from: any, patch: any): any {
  if (!isObject(patch)) return patch;
  const result = Array.isArray(from) ? [...from] : { ...(isObject(from) && from) };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) Reflect.deleteProperty(result, key);
    else Reflect.set(result, key, merged(Reflect.get(result, key), value));
  }
  return result;
}
