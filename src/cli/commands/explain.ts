import type { Command } from 'commander';
import { hasErrors } from '../../diagnostics/finding';
import { printable } from '../../diagnostics/words';
import {
  formatTable,
  printDiagnostics,
  projectFrom,
  withExamples,
  withProjectFlags,
  type Context,
  type ProjectFlags,
} from '../command';
import { colorsFor } from '../io';

/** A longer value moves to the end of its line, so that it does not push every other row apart. */
const WIDEST_VALUE = 48;

export function registerExplain(program: Command, context: Context): void {
  const command = withProjectFlags(program.command('explain'))
    .description("Show a resource's final values on each cluster, and the layer and line that set each")
    .argument('<slug>', "the resource's slug, which is its name unless it sets one")
    .action((slug: string, flags: ProjectFlags) => explain(slug, flags, context));
  withExamples(command, 'berth explain inference', 'berth explain frontend --cluster staging');
}

async function explain(slug: string, flags: ProjectFlags, context: Context): Promise<void> {
  const { io } = context;
  const [{ buildFleet }, { explainResource }] = await Promise.all([
    import('../../pipeline/build'),
    import('../../pipeline/explain'),
  ]);
  const fleet = buildFleet(projectFrom(flags, io));
  printDiagnostics(
    fleet.diagnostics.filter(({ severity }) => severity === 'error'),
    io,
  );
  if (hasErrors(fleet.diagnostics)) context.exitCode = 1;

  const { bold } = colorsFor(io, io.stdout);
  const sections = [...explainResource(fleet, slug)].map(([cluster, origins]) => {
    const rows = origins.map(({ path, value, layer, location }) =>
      value.length > WIDEST_VALUE ? [path, '…', layer, location, value] : [path, value, layer, location],
    );
    return `${bold(`${slug} on ${cluster}`)}\n${formatTable(rows, '  ')}`;
  });
  io.stdout.write(sections.join('\n') || printable(`${slug} runs on none of these clusters.\n`));
}
