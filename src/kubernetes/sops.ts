import { isObject, type JsonObject } from '../values/json';

/**
 * Whether SOPS has encrypted this Secret. Its checksum covers every value in order, so nothing in it may be added,
 * dropped or moved.
 */
export function isEncrypted(object: JsonObject): boolean {
  return object.kind === 'Secret' && isObject(object.sops) && isCiphertext(object.sops.mac);
}

export function isCiphertext(value: unknown): boolean {
  return typeof value === 'string' && /^ENC\[\w+,data:.*\]$/s.test(value);
}
