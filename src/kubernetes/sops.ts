import { compact, isObject, type Json, type JsonObject } from '../base/values/json';
import { mapValues } from '../base/values/maps';
import type { KubeObject } from '../base/values/object';
import { TEXT, type Shape, type Struct } from './schema';

/**
 * Whether SOPS has encrypted this Secret or ConfigMap. Its checksum covers every value in order, so nothing in it may be added,
 * dropped or moved.
 */
export function isEncrypted(object: JsonObject): boolean {
  return (
    (object.kind === 'Secret' || object.kind === 'ConfigMap') &&
    isObject(object.sops) &&
    isCiphertext(object.sops.mac)
  );
}

/** A value that SOPS encrypted, without the `sops` block of its file, which holds the key. */
export function holdsLostCiphertext(text: string): boolean {
  return /ENC\[AES256_GCM,data:[\w+/=]+[,\]]/.test(text) && !/\bsops[_":\]]/.test(text);
}

function isCiphertext(value: unknown): boolean {
  return typeof value === 'string' && /^ENC\[\w+,data:.*\]$/s.test(value);
}

/** `{}` in base64, which suits a Secret of any type. */
const PLACEHOLDER = 'e30=';

/** What the API server gets once the Secret is decrypted, with a placeholder for each value that is unknown. */
export function asDecrypted(secret: KubeObject): KubeObject {
  const replaced = (values: Json | undefined, by: string): Json | undefined =>
    isObject(values) ? mapValues(values, (value) => (isCiphertext(value) ? by : value)) : values;
  const { data, binaryData, stringData } = secret;
  return compact({
    ...secret,
    sops: undefined,
    data: replaced(data, PLACEHOLDER),
    binaryData: replaced(binaryData, PLACEHOLDER),
    stringData: replaced(stringData, '{}'),
  });
}

/** The schema of a Secret while it is encrypted: its `data` is not base64, and it has `sops`. */
export function encryptedStruct(secret: Struct): Struct {
  const text: Shape = { form: 'map', of: TEXT, keys: [] };
  const fields = new Map(secret.fields).set('data', text).set('sops', { form: 'any' });
  return { ...secret, fields: fields.has('binaryData') ? fields.set('binaryData', text) : fields };
}
