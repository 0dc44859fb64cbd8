import { Person } from "./person.ts";

const FULL_HOLD = 32767;

/** The user of an API that has no admission. Every update is held by hand, and no apply takes a hold off. */
export abstract class Holder<S> extends Person<S> {
  /** The way on for a workload that was left held. */
  unpause(): void {
    const { spec } = this.manifests.web;
    this.update(this.live("web"), (draft) => Object.assign(draft, { spec }));
  }

  protected override prepare(draft, version: string): void {
    super.prepare(draft, version);
    if (draft.kind === "Deployment") draft.spec.paused = true;
    else draft.spec.updateStrategy.rollingUpdate = { partition: FULL_HOLD };
  }

  protected override stated(manifest) {
    const { strategy: _strategy, updateStrategy: _updateStrategy, ...spec } = manifest.spec;
    return spec.template ? { ...manifest, spec } : manifest;
  }
}
