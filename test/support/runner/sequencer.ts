// Vitest starts the largest files first when it has no times from an earlier run, as in CI.
// Some small files take a minute or more, and a run that starts them last ends with idle workers.

import { BaseSequencer, type TestSpecification } from "vitest/node";

const LONG = ["stored/stored", "model/soak/first-seeds", "model/record"];

const isLong = ({ moduleId }: TestSpecification): boolean =>
  LONG.some((name) => moduleId.endsWith(`/test/${name}.test.ts`));

export class LongFirst extends BaseSequencer {
  /** A project's files stay together, so that its workers keep what they have loaded. */
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const place = ({ project }: TestSpecification): number =>
      sorted.findIndex((each) => each.project === project);
    return sorted.toSorted((a, b) => place(a) - place(b) || Number(isLong(b)) - Number(isLong(a)));
  }
}
