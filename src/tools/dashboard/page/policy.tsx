import type { VNode } from "preact";
import { policyLines, policyTitle } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Panel } from "./parts.tsx";

export function Policy({ page }: { page: OwnerPage }): VNode | null {
  const { terms, message } = page;
  if (!terms) return null;
  return (
    <Panel title="Policy" note={terms.style && `Style ${terms.style}`}>
      <div class="entries">
        <strong>{policyTitle(terms)}</strong>
        {policyLines(terms).map((line) => (
          <span key={line}>{line}</span>
        ))}
        {terms.remarks
          .filter((remark) => !message.includes(remark))
          .map((remark) => (
            <span key={remark} class="warning">
              {remark}
            </span>
          ))}
      </div>
    </Panel>
  );
}
