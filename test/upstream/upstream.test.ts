// Our CRDs of other projects' APIs, beside digests of theirs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { API_GROUPS } from "../../src/apis/groups.ts";
import { crds as allCrds } from "../../src/apis/registry.ts";
import { digestOf, type Field, fieldsIn } from "./outline.ts";

interface Rules {
  /** Our facts about a field, beside theirs. */
  facts(ours: string[], theirs: string[], path: string): void;
  column(text: string, storage: boolean): string;
}

const defaultIn = (facts: string[]) => facts.find((fact) => fact.startsWith("default="));

const crdsOf = (group: string) => allCrds([]).filter(({ spec }) => spec.group === group);

const PEERS: [name: string, file: string, ours: any[], Rules][] = [
  [
    "Kruise Rollouts",
    "kruise-rollouts.yaml",
    crdsOf(API_GROUPS.kruise),
    {
      facts: (ours, theirs, path) => expect.soft(ours, path).toEqual(theirs),
      // Their KIND column of a v1beta1 BatchRelease reads a v1alpha1 field, and so is always empty.
      column: (text, storage) => (storage ? text.replace(".targetReference", "") : text),
    },
  ],
  [
    "KusionStack Rollout",
    "kusionstack.yaml",
    crdsOf(API_GROUPS.kusionstack),
    {
      // We may check less than they do, but never more, and have the same defaults.
      facts(ours, theirs, path) {
        expect.soft(theirs, path).toEqual(expect.arrayContaining(ours));
        expect.soft(defaultIn(ours), path).toBe(defaultIn(theirs));
      },
      column: (text) => text.replace(/ [a-z]+ \..*/, ""),
    },
  ],
];

describe.each(PEERS)("beside the CRDs of %s", (_name, file, crds, rules) => {
  const digests = parse(readFileSync(join(import.meta.dirname, file), "utf8"), { maxAliasCount: -1 });

  test.each(Object.keys(digests))("%s has the same versions, columns, fields and defaults", (name) => {
    const { versions: theirVersions, ...theirs } = digests[name];
    const { versions, ...ours } = digestOf(crds.find(({ metadata }) => metadata.name === name));
    expect([ours, Object.keys(versions)]).toEqual([theirs, Object.keys(theirVersions)]);

    for (const [version, { columns, fields, ...settings }] of Object.entries<any>(theirVersions)) {
      const own = versions[version];
      expect(own).toMatchObject(settings);
      const shown = (all: string[]) => all.map((text) => rules.column(text, settings.storage));
      // We may add columns, and keep the order of theirs.
      expect(shown(own.columns).filter((each) => shown(columns).includes(each))).toEqual(shown(columns));
      if (settings.storage) expect(own.columns.join()).not.toContain(".targetReference");

      const [theirFields, ourFields] = [fields, own.fields].map((outline) => new Map(fieldsIn(outline)));
      expect([...ourFields.keys()]).toEqual([...theirFields.keys()]);
      for (const [path, { facts, required }] of ourFields) {
        const their = theirFields.get(path) as Field;
        rules.facts(facts, their.facts, `${version} ${path}`);
        // All that we require beyond them is a spec, without which an object asks for nothing.
        if (required && path !== ".spec")
          expect.soft(their.required, `${version} ${path} is required`).toBe(true);
      }
    }
  });
});
