import { groupOf } from "../../../src/core/objects.ts";

interface Counted {
  releases: Map<string, any>;
  writes: number;
  /** How often each fault struck. */
  struck: Map<string, number>;
}

/** Counts by heading and name, as plain data that can go from thread to thread. */
export type Counts = Record<string, Record<string, number>>;

const TOTAL = "In all";

/** What a number of runs have covered. */
export class Tally {
  readonly counts: Counts = { [TOTAL]: { releases: 0, scenarios: 0, writes: 0 } };

  get total(): Record<"releases" | "scenarios" | "writes", number> {
    return this.counts[TOTAL];
  }

  /** Only the Release objects that the controller made count as releases. */
  addRun(traits: Record<string, string>, { releases, writes, struck }: Counted): void {
    this.add({ [TOTAL]: { releases: releases.size, scenarios: 1, writes } });
    for (const { spec, status } of releases.values()) {
      const facts = {
        API: `${spec.owner.kind}.${groupOf(spec.owner)}`,
        ...traits,
        mechanism: spec.targets[0].mechanism,
        outcome: status.progress.outcome ?? "none",
      };
      for (const [trait, value] of Object.entries(facts))
        this.add({ [`Releases by ${trait}`]: { [value]: 1 } });
    }
    if (struck.size > 0) this.add({ "Faults injected": Object.fromEntries(struck) });
  }

  add(counts: Counts): void {
    for (const [heading, named] of Object.entries(counts)) {
      const sums = (this.counts[heading] ??= {});
      for (const [name, count] of Object.entries(named)) sums[name] = (sums[name] ?? 0) + count;
    }
  }

  /** The counts under one heading, or under all. */
  print(only?: string): string {
    const headings = only ? [only] : Object.keys(this.counts).sort().reverse();
    const width = Math.max(...headings.map(({ length }) => length)) + 1;
    const listed = (heading: string): string[] =>
      Object.entries(this.counts[heading])
        .toSorted(([a], [b]) => (heading === TOTAL ? 0 : a.localeCompare(b)))
        .map(([name, count]) => `${count.toLocaleString("en")} ${name}`);
    return headings
      .map((heading) => `${`${heading}:`.padEnd(width)} ${listed(heading).join(", ")}`)
      .join("\n");
  }

  get progress(): string {
    return this.print(TOTAL);
  }
}
