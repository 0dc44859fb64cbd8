// Encryption that is a pure function: equal texts give equal results, so an unchanged record needs no write.

import { createCipheriv, createDecipheriv, createHmac } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const mac = (key: string | Buffer, text: string): Buffer => createHmac("sha256", key).update(text).digest();

export function seal(text: string, key: string): string {
  const nonce = mac(mac(key, "nonce"), text).subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, mac(key, "cipher"), nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
}

/** Undefined unless it was sealed with this key. */
export function unseal(sealed: string, key: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const decipher = createDecipheriv(CIPHER, mac(key, "cipher"), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const start = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return Buffer.concat([start, decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
