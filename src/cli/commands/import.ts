import { InvalidArgumentError, type Command } from 'commander';
import { UsageFailure } from '../../diagnostics/failure';
import type { Input } from '../../manifests/input';
import { dnsLabelProblem, labelKeyProblem } from '../../values/names';
import {
  printDiagnostics,
  projectFrom,
  withExamples,
  withProjectFlags,
  type Context,
  type ProjectFlags,
} from '../command';
import type { Io } from '../io';

interface ImportFlags extends ProjectFlags {
  readonly dryRun?: boolean;
}

const DRY_RUN = 'report, but write nothing';

export function registerImport(program: Command, { io }: Context): void {
  const command = program.command('import').description('Turn what runs today into config');
  registerManifests(command, io);
  registerNodes(command, io);
  withExamples(command, 'berth import manifests k8s/', 'berth import nodes nodes.json --cluster prod');
}

function registerManifests(parent: Command, io: Io): void {
  const command = withProjectFlags(parent.command('manifests'))
    .description('Write Resources and Bundles for Kubernetes YAML, and prove that nothing restarts')
    .argument('<path...>', 'files and folders; - reads stdin')
    .option(
      '-n, --namespace <name>',
      'for objects that name none (default: default)',
      checkedBy(dnsLabelProblem),
    )
    .option('--skip-invalid', 'leave out the objects that have errors, and list them')
    .option('--dry-run', DRY_RUN)
    .action(async (paths: string[], flags: ImportFlags & { namespace?: string; skipInvalid?: boolean }) => {
      flags.cluster?.forEach(requireClusterName);
      const { importManifests } = await import('../../importer/manifests/import');
      const { formatManifestImport } = await import('../import-text');
      const result = await importManifests(projectFrom(flags, io), await inputFrom(paths, io), flags);
      printDiagnostics(result.warnings, io);
      io.stdout.write(formatManifestImport(result, flags.dryRun === true));
      if (!flags.dryRun && result.files.length > 0)
        io.stderr.write('\nNext: read the new files, then run "berth synth".\n');
    });
  withExamples(
    command,
    'berth import manifests k8s/ --namespace shop',
    'helm template shop ./chart -n shop -f prod.yaml | berth import manifests - -n shop --cluster prod',
    'kustomize build overlays/prod | berth import manifests - --cluster prod',
    'kubectl get deploy,svc,hpa,pdb,sa,cm -n shop -o yaml | berth import manifests -',
  );
}

function registerNodes(parent: Command, io: Io): void {
  const command = withProjectFlags(parent.command('nodes'))
    .description("Write a cluster's node pools from its nodes; needs --cluster")
    .argument('<file>', 'the output of "kubectl get nodes -o json"; - reads stdin')
    .option(
      '--by <label>',
      'the node label that names pools (default: that of GKE, EKS, AKS or Karpenter)',
      checkedBy(labelKeyProblem),
    )
    .option('--dry-run', DRY_RUN)
    .action(async (file: string, flags: ImportFlags & { by?: string }) => {
      const [cluster, ...more] = new Set(flags.cluster);
      if (cluster === undefined || more.length > 0) {
        throw new UsageFailure('Nodes belong to one cluster.', 'Name it with --cluster NAME.');
      }
      requireClusterName(cluster);
      const { importNodes } = await import('../../importer/nodes/import');
      const { formatNodeImport } = await import('../import-text');
      const result = await importNodes(projectFrom(flags, io), await inputFrom([file], io), {
        ...flags,
        cluster,
      });
      io.stdout.write(formatNodeImport(result, flags.dryRun === true));
      printDiagnostics(result.diagnostics, io);
    });
  withExamples(
    command,
    'kubectl get nodes -o json | berth import nodes - --cluster prod',
    'berth import nodes nodes.json --cluster lab --by example.com/pool',
  );
}

async function inputFrom(paths: readonly string[], io: Io): Promise<Input> {
  return { cwd: io.cwd, paths, stdin: paths.includes('-') ? await io.readStdin() : undefined };
}

function checkedBy(problemWith: (text: string) => string | undefined): (text: string) => string {
  return (text) => {
    const problem = problemWith(text);
    if (problem !== undefined) throw new InvalidArgumentError(problem);
    return text;
  };
}

/** An import may create the cluster, and its name becomes a file's. */
function requireClusterName(name: string): void {
  const problem = dnsLabelProblem(name);
  if (problem !== undefined) throw new UsageFailure(`--cluster: ${problem}`);
}
