import type { VNode } from "preact";
import { headline } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Actions } from "./actions.tsx";
import { Checks } from "./checks.tsx";
import { Ago, Badge, sentence, toneOf } from "./parts.tsx";
import { Pods, Traffic } from "./pods.tsx";
import { Policy } from "./policy.tsx";
import { Changes, Events, History } from "./records.tsx";
import { useLive } from "./server.ts";
import { Shell } from "./shell.tsx";
import { Steps } from "./steps.tsx";

export function ReleasePage({ path }: { path: string }): VNode {
  const live = useLive<OwnerPage>(`releases/${path}`);
  return (
    <Shell live={live} title={path.split("/").at(-1) ?? ""}>
      {(page, fresh) => (
        <>
          <Heading page={page} />
          <section class={`card status ${toneOf(page.phase)}`} aria-label="Status">
            <p aria-live="polite">{sentence(headline(page))}</p>
            <Actions page={page} fresh={fresh} />
          </section>
          {page.warnings.map((warning) => (
            <p key={warning} class="warning">
              {warning}
            </p>
          ))}
          <Steps page={page} />
          <div class="columns">
            <div>
              <Policy page={page} />
              <Checks key={page.release?.name} page={page} />
              <Changes page={page} />
              <Events page={page} />
            </div>
            <div>
              <Traffic page={page} />
              <Pods page={page} />
              <History page={page} />
            </div>
          </div>
        </>
      )}
    </Shell>
  );
}

function Heading({
  page: { namespace, name, kind, phase, policy, workloads, release },
}: {
  page: OwnerPage;
}): VNode {
  const released = workloads.map((each) => `${each.kind} ${each.name}`).join(", ");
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
        {policy === undefined ? `${kind} of ${released}` : `${kind} under policy ${policy}`}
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
