/** Readers for final objects. A patch or extend.js can put anything anywhere, so a wrong type reads as absent. */
import { isObject, type JsonObject } from './json';

const NO_FIELDS: JsonObject = Object.freeze({});
const NO_ENTRIES: readonly JsonObject[] = [];

export function mapOf(value: unknown): JsonObject {
  return isObject(value) ? value : NO_FIELDS;
}

/** Keeps each entry at its index, so that paths stay true. */
export function mapsOf(value: unknown): readonly JsonObject[] {
  if (!Array.isArray(value)) return NO_ENTRIES;
  return value.every(isObject) ? value : value.map(mapOf);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function countOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 ? value : undefined;
}

/** A count, or a percentage of `total`. */
export function scaled(value: unknown, total: number, round: (exact: number) => number): number | undefined {
  if (typeof value !== 'string') return countOf(value);
  return /^\d+%$/.test(value) ? round((parseInt(value, 10) * total) / 100) : undefined;
}
