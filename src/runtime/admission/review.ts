// The API server's AdmissionReview and ConversionReview, as far as we use them.

import jsonPatch from "fast-json-patch";
import type { KubeObject } from "../../core/objects.ts";

export interface UserInfo {
  username: string;
  uid?: string;
  groups?: string[];
  extra?: Record<string, string[]>;
}

export interface AdmissionRequest<T extends KubeObject = KubeObject> {
  uid: string;
  operation: "CREATE" | "UPDATE" | "DELETE";
  namespace: string;
  name: string;
  /** Null in a deletion. */
  object: T | null;
  /** Null in a creation. */
  oldObject: T | null;
  userInfo: UserInfo;
  options?: { fieldManager?: string };
}

export interface ConversionRequest {
  uid: string;
  desiredAPIVersion: string;
  objects: KubeObject[];
}

export interface AdmissionResult {
  /** What to store in place of the request's object. */
  object?: KubeObject;
  warnings?: string[];
  /** Refuses the request with this message. */
  refusal?: string;
}

export function admissionResponse(
  request: AdmissionRequest,
  { object, warnings, refusal }: AdmissionResult,
): object {
  const patch = object && request.object ? jsonPatch.compare(request.object, object) : [];
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    response: {
      uid: request.uid,
      allowed: refusal === undefined,
      warnings,
      ...(refusal !== undefined && { status: { code: 422, message: refusal } }),
      ...(patch.length > 0 && {
        patchType: "JSONPatch",
        patch: Buffer.from(JSON.stringify(patch)).toString("base64"),
      }),
    },
  };
}

export function conversionResponse({ uid }: ConversionRequest, outcome: KubeObject[] | Error): object {
  const response =
    outcome instanceof Error
      ? { uid, result: { status: "Failure", message: outcome.message } }
      : { uid, result: { status: "Success" }, convertedObjects: outcome };
  return { apiVersion: "apiextensions.k8s.io/v1", kind: "ConversionReview", response };
}
