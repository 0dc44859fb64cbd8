import type { VNode } from "preact";
import { headline } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Actions } from "./actions.tsx";
import { Checks } from "./checks.tsx";
import { Ago, Badge, sentence, toneOf } from "./parts.tsx";
import { Pods, Traffic } from "./pods.tsx";
import { Changes, Events, History } from "./records.tsx";
import { useLive } from "./server.ts";
import { Shell } from "./shell.tsx";
import { Steps } from "./steps.tsx";

export function ReleasePage({ path }: { path: string }): VNode {
  const live = useLive<OwnerPage>(`releases/${path}`);
  return (
    <Shell live={live} title={path.split("/").at(-1) ?? ""}>
      {(story, fresh) => (
        <>
          <Heading story={story} />
          <section class={`card status ${toneOf(story.phase)}`} aria-label="Status">
            <p aria-live="polite">{sentence(headline(story))}</p>
            <Actions story={story} fresh={fresh} />
          </section>
          <Steps story={story} />
          <div class="columns">
            <div>
              <Checks key={story.release?.name} story={story} />
              <Changes story={story} />
              <Events story={story} />
            </div>
            <div>
              <Traffic story={story} />
              <Pods story={story} />
              <History story={story} />
            </div>
          </div>
        </>
      )}
    </Shell>
  );
}

function Heading({
  story: { namespace, name, kind, phase, workloads, release },
}: {
  story: OwnerPage;
}): VNode {
  return (
    <div class="heading">
      <div>
        <nav class="muted">
          <a class="back" href="#/">
            Releases
          </a>{" "}
          / {namespace}
        </nav>
        <h1>
          {name} <Badge state={phase} />
        </h1>
      </div>
      <p class="muted">
        {kind} of {workloads.map((each) => `${each.kind} ${each.name}`).join(", ")}
        {release && (
          <>
            {" · "}
            {release.endedAt ? "ended" : "started"} <Ago time={release.endedAt ?? release.startedAt} />
          </>
        )}
      </p>
    </div>
  );
}
