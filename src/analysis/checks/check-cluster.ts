import type { KubeObject } from '../../base/values/object';
import type { Path } from '../../base/diagnostics/location';
import { isAllowed } from '../snapshot/allow';
import type { Snapshot } from '../snapshot/snapshot';
import type { ObjectSource } from '../snapshot/objects';
import type { Finding } from '../../base/diagnostics/finding';
import { withoutSecretsOf } from '../../base/secrets/in-findings';
import { isUnknownToSchema } from '../../kubernetes/newer-fields';
import { isServerSideOnly } from '../../kubernetes/repeated-items';
import { validateObject } from '../../kubernetes/validate';
import { isNewerThanSchema, judgedMinor } from '../../kubernetes/version';
import { memoize } from '../../base/values/memo';
import { oncePer } from '../../base/values/once';
import { NEEDS, type ClusterRule, type ObjectProblem, type ObjectRule, type ReportUnseen } from './rule';
import { RULES } from './rules.generated';
import { countGaps, RULE, unrendered, type Gap, type Unseen } from './unseen';

const CLUSTER_RULES = RULES.filter((rule): rule is ClusterRule => 'check' in rule);
const OBJECT_RULES = RULES.filter((rule): rule is ObjectRule => 'checkObject' in rule);
const EXTERNAL_RULES = OBJECT_RULES.filter(({ includesExternal }) => includesExternal);

const NOT_RUN = 'not run, since part of the input is in error or left out: correct that part';
const NONE: readonly never[] = [];

/** Every finding on one cluster that is not allowed. */
export function checkCluster(model: Snapshot): readonly Finding[] {
  return judge(model).findings;
}

/** What the checks could not judge on these clusters. */
export function unseenIn(models: readonly Snapshot[]): Unseen[] {
  return countGaps(models.flatMap((model) => judge(model).gaps));
}

const judge = oncePer((model: Snapshot): { findings: readonly Finding[]; gaps: readonly Gap[] } => {
  const gaps = unrendered(model);
  const isUnrendered = new Set(gaps.map(({ identity }) => identity));
  const unseen: ReportUnseen = ({ object: { kind }, identity }, reason) => {
    if (!isUnrendered.has(identity)) gaps.push({ kind, identity, reason });
  };
  const { facts } = model;
  const findings: Finding[] = [];
  const appliesServerSide = model.isSyncedBy('flux');
  const isNewer = isNewerThanSchema(facts.kubernetesVersion);
  const findingsOf = findingsByVersion(judgedMinor(facts.kubernetesVersion));
  for (const source of model.sources) {
    for (const finding of findingsOf(source)) {
      // The rule on the cluster's version warns of these instead.
      if (isNewer && isUnknownToSchema(finding)) continue;
      if (appliesServerSide || !isServerSideOnly(finding)) findings.push({ ...finding, cluster: facts.name });
    }
  }
  for (const rule of CLUSTER_RULES) {
    const { code } = rule;
    const lacking = rule.needs?.find((need) => !NEEDS[need](facts));
    // A cluster that lists no pools has not asked whether its pods fit.
    if (lacking === 'all-objects' || (lacking && facts.hasFaultyPools))
      gaps.push({ kind: RULE, identity: code, reason: NOT_RUN });
    if (lacking) continue;
    rule.check(
      model,
      ({ about, severity = rule.severity, ...finding }) => {
        findings.push({
          ...finding,
          code,
          severity,
          about: { object: about?.object },
          allow: about?.allow,
          cluster: facts.name,
        });
      },
      unseen,
    );
  }
  return { findings: findings.filter((finding) => !isAllowed(finding, facts)), gaps };
});

type CodedProblem = ObjectProblem & Pick<Finding, 'code' | 'severity'>;

/** Clusters of one version of Kubernetes share the findings of a source, and sources the problems of an object. */
const findingsByVersion = memoize((minor: number) => {
  const problemsOfWritten = oncePer((object: KubeObject) => {
    const refusals = validateObject(object, minor).map((problem) => withoutSecretsOf(object, problem));
    return withProblemsBy(OBJECT_RULES, object, refusals);
  });
  return oncePer((source: ObjectSource) =>
    findingsIn(source, source.isExternal ? problemsOfExternal : problemsOfWritten),
  );
});

function problemsOfExternal(object: KubeObject): readonly CodedProblem[] {
  return withProblemsBy(EXTERNAL_RULES, object, []);
}

function withProblemsBy(
  rules: readonly ObjectRule[],
  object: KubeObject,
  problems: CodedProblem[],
): readonly CodedProblem[] {
  for (let index = 0; index < rules.length; index++) {
    const rule = rules[index] as ObjectRule;
    const found = rule.checkObject(object);
    if (found.length === 0) continue;
    for (const problem of found) problems.push({ severity: rule.severity, ...problem, code: rule.code });
  }
  return problems.length > 0 ? problems : NONE;
}

function findingsIn(
  source: ObjectSource,
  problemsOf: (object: KubeObject) => readonly CodedProblem[],
): readonly Finding[] {
  const findings: Finding[] = [];
  for (const object of source.objects) {
    const problems = problemsOf(object);
    if (problems.length === 0) continue;
    for (const { path, part, ...problem } of problems) {
      const location = source.locate(object, path);
      findings.push({
        ...problem,
        location: part ? { ...location, part } : location,
        about: { object, path },
        allow: source.allow,
        blocksOutput: source.kind !== 'manifests' && namesFolder(object, path),
      });
    }
  }
  return findings.length > 0 ? findings : NONE;
}

/** Berth makes the names of the output's folders from namespaces. */
function namesFolder({ kind }: KubeObject, path: Path): boolean {
  return path[0] === 'metadata' && path[1] === (kind === 'Namespace' ? 'name' : 'namespace');
}
