import type { Status } from "kubernetes-types/meta/v1.d.ts";
import { isObject } from "../../core/json.ts";
import type { Kind, KubeObject } from "../../core/objects.ts";
import { ApiError } from "./errors.ts";

export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  /** A bookmark's has only a resource version. */
  object: KubeObject;
}

/** Reads a watch's lines of JSON. An ERROR event is thrown, and a last line that was cut short is dropped. */
export async function* parseEvents(
  chunks: AsyncIterable<string>,
  { apiVersion, kind }: Kind,
): AsyncGenerator<WatchEvent> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const event = JSON.parse(line) as WatchEvent | { type: "ERROR"; object: Status } | null;
      if (!isObject(event?.object) || (event.type !== "ERROR" && !isObject(event.object.metadata)))
        throw new Error("a line of the watch is no event");
      if (event.type === "ERROR") throw new ApiError(Number(event.object.code) || 500, event.object, "watch");
      // A metadata-only watch calls every object PartialObjectMetadata.
      Object.assign(event.object, { apiVersion, kind });
      yield event;
    }
  }
}
