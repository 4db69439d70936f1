import { YAMLException } from 'js-yaml';
import type { Finding } from '../../diagnostics/finding';
import { placeInFile, type Origin, type Part, type Path, type Span } from '../../diagnostics/place';
import type { Raw } from '../../values/raw';
import { explainSyntaxError, tooManyDocuments } from './causes';
import { decodeText, type DecodedText } from './encoding';
import { readEvents } from './events';
import { FatalFault, findingOfFault, type Fault } from './fault';
import { formatMebibytes, LIMITS } from './limits';
import { Lines } from './lines';
import { Locator } from './locator';
import type { Dialect } from './scalars';
import { ValueBuilder } from './values';

export interface SourceFile extends DecodedText {
  /** Absolute. */
  readonly path: string;
  /** As messages show it. */
  readonly name: string;
}

export interface SourceDocument extends Origin {
  readonly source: SourceFile;
  /** Among all documents of the file, the empty ones included. */
  readonly index: number;
  readonly value: Raw;
}

export interface ParsedSource {
  /** None if the file does not parse. After a refused or repeated key they are there, without that entry. */
  readonly documents: readonly SourceDocument[];
  readonly findings: readonly Finding[];
}

export interface ParseOptions {
  /** @default 'core' */
  readonly dialect?: Dialect;
}

const locators = new WeakMap<SourceFile, Locator>();

/** Keeps no positions, since most runs need none: the first question parses the file again. */
class ParsedDocument implements SourceDocument {
  constructor(
    readonly source: SourceFile,
    readonly index: number,
    readonly value: Raw,
    private readonly dialect: Dialect,
  ) {}

  get file(): string {
    return this.source.name;
  }

  locate(path: Path, part: Part = 'value'): Span {
    const locator = locators.get(this.source) ?? new Locator(this.source.text, this.dialect);
    locators.set(this.source, locator);
    return locator.locate(this.index, path, part);
  }
}

/** Reads YAML or JSON. Empty documents are left out. */
export function parseSource(file: SourceFile, options?: ParseOptions): ParsedSource {
  const dialect = options?.dialect ?? 'core';
  try {
    refuseTooManyDocuments(file.text);
    const builder = new ValueBuilder(file.text, readEvents(file.text), dialect);
    const documents: SourceDocument[] = [];
    for (
      let index = 0, value = builder.document();
      value !== undefined;
      index++, value = builder.document()
    ) {
      if (value !== null) documents.push(new ParsedDocument(file, index, value, dialect));
    }
    return { documents, findings: findingsOf(builder.faults, file) };
  } catch (error) {
    if (!(error instanceof FatalFault || error instanceof YAMLException)) throw error;
    const fault = error instanceof FatalFault ? error.fault : explainSyntaxError(file.text, error);
    return { documents: [], findings: findingsOf([fault], file) };
  }
}

export function parseBytes(path: string, name: string, bytes: Buffer, options?: ParseOptions): ParsedSource {
  const file = decodeSource(path, name, bytes);
  return 'code' in file ? { documents: [], findings: [file] } : parseSource(file, options);
}

/** The file's text, or why it has none. */
export function decodeSource(path: string, name: string, bytes: Buffer): SourceFile | Finding {
  if (bytes.length > LIMITS.fileBytes) {
    return {
      code: 'limit-exceeded',
      place: placeInFile(name),
      message: `This file is larger than the size limit of ${formatMebibytes(LIMITS.fileBytes)}.`,
      hint: 'Split it into several files.',
    };
  }
  const decoded = decodeText(bytes);
  if ('text' in decoded) return { path, name, text: decoded.text, encoding: decoded.encoding };
  const { message, hint, span } = decoded.problem;
  return { code: 'syntax', place: placeInFile(name, span), message, hint };
}

/** Counted before parsing, since the parser would hold millions of empty documents in memory. */
function refuseTooManyDocuments(text: string): void {
  if (text.length < LIMITS.documentsPerFile) return;
  // An end marker directly before a start marker is one boundary, and a marker on the first line is none.
  const boundary = /[\r\n]\ufeff?(?:\.\.\.\r?\n---|---|\.\.\.(?!\s*$))(?=\s|$)/g;
  for (let documents = 1; boundary.test(text);) {
    if (++documents > LIMITS.documentsPerFile) throw new FatalFault(tooManyDocuments(boundary.lastIndex - 3));
  }
}

function findingsOf(faults: readonly Fault[], file: SourceFile): Finding[] {
  if (faults.length === 0) return [];
  const lines = new Lines(file.text);
  return faults.map((fault) => findingOfFault(fault, file.name, lines));
}
