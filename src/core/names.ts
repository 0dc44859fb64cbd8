import { createHash } from "node:crypto";

const MAX_NAME_LENGTH = 63;

/** Kubernetes' alphabet for generated names: no vowels, so no words. */
const SAFE_ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

/** SHA-256 of the text, as 64 characters that are safe in names and labels. */
export function safeHash(text: string): string {
  const hex = createHash("sha256").update(text).digest("hex");
  return hex.replace(/./g, (digit) => SAFE_ALPHABET.charAt(digit.charCodeAt(0) % SAFE_ALPHABET.length));
}

/** `<base>-<suffix>` if that fits a DNS label; otherwise the base is cut, and its hash keeps it unique. */
export function derivedName(base: string, suffix: string): string {
  const name = `${base}-${suffix}`;
  if (name.length <= MAX_NAME_LENGTH) return name;
  const tail = `-${safeHash(base).slice(0, 8)}-${suffix}`;
  return base.slice(0, MAX_NAME_LENGTH - tail.length).replace(/[-.]+$/, "") + tail;
}

/** A name as a label value. Those are limited to 63 characters, so a longer name is shortened. */
export function labelValue(name: string): string {
  return name.length <= MAX_NAME_LENGTH ? name : derivedName(name, "x");
}
