import path from 'node:path';
import { Option, type Command } from 'commander';
import type { Diagnostic } from '../diagnostics/finding';
import { formatText, summarize } from '../diagnostics/text';
import type { Project } from '../project/project';
import { colorsFor, type Io } from './io';

/** What a command's action works with. Throwing a `Failure` also ends it with status 1. */
export interface Context {
  readonly io: Io;
  exitCode: number;
}

export interface ProjectFlags {
  readonly config: string;
  readonly out: string;
  readonly cluster?: readonly string[];
}

/** For an option that may be given more than once. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function formatOption(...formats: readonly [string, ...string[]]): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]);
}

export function withProjectFlags(command: Command): Command {
  return command
    .option('--config <dir>', 'the config folder', 'config')
    .option('--out <dir>', 'the output folder', 'dist')
    .option('--cluster <name>', 'only this cluster; repeatable', repeatable);
}

export function withExamples(command: Command, ...examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`);
}

export function projectFrom(flags: ProjectFlags, io: Io): Project {
  return {
    cwd: io.cwd,
    configDir: path.resolve(io.cwd, flags.config),
    outDir: path.resolve(io.cwd, flags.out),
    clusters: flags.cluster,
  };
}

/** For a command whose result is something other than the diagnostics. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], io: Io): void {
  if (diagnostics.length === 0) return;
  io.stderr.write(`${formatText(diagnostics, colorsFor(io, io.stderr))}${summarize(diagnostics)}\n`);
}

export function printJson(value: unknown, io: Io): void {
  io.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
