/** Sources: pkg/apis/rollouts/validation/validation.go and utils/analysis/helpers.go in argoproj/argo-rollouts. */
import { quote } from '../../../base/diagnostics/words';
import { groupBy } from '../../../base/values/collections';
import type { StringMap } from '../../../base/values/json';
import { mapOf } from '../../../base/values/loose';
import { describeSelector, selects } from '../../../base/values/selector';
import type { Field } from '../field';
import {
  defineKind,
  error,
  refersTo,
  refersToWorkload,
  type KindReference,
  type Mistake,
  type Surroundings,
} from '../kind';
import { readLabelSelector } from '../label-selector';

const group = 'argoproj.io';
const without = 'it does not roll out';

const SERVICES = [
  'canary.stableService',
  'canary.canaryService',
  'blueGreen.activeService',
  'blueGreen.previewService',
];
const STAGES = [
  'canary.canaryMetadata',
  'canary.stableMetadata',
  'blueGreen.activeMetadata',
  'blueGreen.previewMetadata',
];

const inStrategy = (it: Field, field: string): Field => it.at(`spec.strategy.${field}`);

export default [
  defineKind({
    group,
    kind: 'Rollout',
    reads: ['spec.workloadRef', 'spec.strategy'],
    references: (it) => [
      refersToWorkload(it.at('spec.workloadRef'), without),
      ...SERVICES.map((field) => refersTo(inStrategy(it, field), { kind: 'Service', without })),
    ],
    needs: (it) => [
      ...analysesOf(it)
        .flatMap((analysis) => analysis.each('templates'))
        .map(template),
      refersTo(inStrategy(it, 'canary.trafficRouting.nginx.stableIngress'), {
        group: 'networking.k8s.io',
        kind: 'Ingress',
        without,
      }),
    ],
    mistakes: (it, cluster) => [
      ...unmatchedSelector(it, cluster),
      ...sharedServices(it),
      ...analysesOf(it).flatMap((analysis) => unusable(analysis, cluster)),
    ],
    workload: {
      group,
      kind: 'Rollout',
      templatePath: ['spec', 'template'],
      pods: 'replicated',
      strategyField: 'strategy',
      revisionLabel: 'rollouts-pod-template-hash',
      stageLabels: (it) => STAGES.map((stage) => inStrategy(it, `${stage}.labels`)),
      borrows: (it) => ({
        target: refersToWorkload(it.at('spec.workloadRef')).target,
        scalesDown: ['onsuccess', 'progressively'].includes(it.at('spec.workloadRef.scaleDown').text ?? ''),
      }),
      pace(it) {
        const canary = (field: string): Field['value'] => inStrategy(it, `canary.${field}`).value;
        // With a traffic router, the stable pods all stay until the canary has taken over.
        const keepsStable = canary('trafficRouting') && canary('dynamicStableScale') !== true;
        if (inStrategy(it, 'blueGreen').value || keepsStable) return 'all-at-once';
        return { maxSurge: canary('maxSurge'), maxUnavailable: canary('maxUnavailable') };
      },
    },
  }),
  defineKind({ group, kind: 'AnalysisTemplate', runsPods: false, restartsPods: 'no' }),
  defineKind({ group, kind: 'ClusterAnalysisTemplate', isClusterScoped: true, restartsPods: 'no' }),
];

/** The Deployment whose pod template a Rollout runs, if it is among the objects. */
function lenderOf(it: Field, cluster: Surroundings): Field | undefined {
  const { target } = refersToWorkload(it.at('spec.workloadRef'));
  return target.kind === 'Deployment' ? cluster.find(target) : undefined;
}

function unmatchedSelector(it: Field, cluster: Surroundings): Mistake[] {
  const at = it.at('spec.selector');
  const selector = readLabelSelector(at.value);
  const owner = it.at('spec.workloadRef').value ? lenderOf(it, cluster) : it;
  const template = owner?.at('spec.template');
  if (!selector || !owner || !template?.value) return [];
  const labels = mapOf(template.at('metadata.labels').value) as StringMap;
  if (selects(selector, labels)) return [];
  const pods = owner === it ? 'its pods' : `the pods of Deployment ${quote(owner.name)}`;
  const text = `selects ${quote(describeSelector(selector))}, which ${pods} do not have, so ${without}.`;
  return [
    error(
      at,
      text,
      owner === it ? 'Give the template those labels.' : 'Correct the selector, or "workloadRef".',
    ),
  ];
}

function analysesOf(it: Field): Field[] {
  return [
    ...['canary.analysis', 'blueGreen.prePromotionAnalysis', 'blueGreen.postPromotionAnalysis'].map((field) =>
      inStrategy(it, field),
    ),
    ...it.each('spec.strategy.canary.steps').map((step) => step.at('analysis')),
  ];
}

function template(ref: Field): KindReference {
  const kinds = ['AnalysisTemplate', 'ClusterAnalysisTemplate'];
  const [kind = '', other = ''] = ref.at('clusterScope').value === true ? kinds.reverse() : kinds;
  return refersTo(ref.at('templateName'), { group, kind, without, mistakenFor: { group, kind: other } });
}

function sharedServices(it: Field): Mistake[] {
  const pairs = [
    ['canary.stableService', 'canary.canaryService'],
    ['blueGreen.activeService', 'blueGreen.previewService'],
  ] as const;
  return pairs
    .map(([one, other]) => [inStrategy(it, one), inStrategy(it, other)] as const)
    .filter(([one, other]) => one.text && one.text === other.text)
    .map(([, other]) =>
      error(
        other,
        `names one Service for both its old and its new pods, so ${without}.`,
        'Give each a Service of its own.',
      ),
    );
}

/** An analysis joins its templates into one. One that is listed twice is let pass, as not every version may refuse that. */
function unusable(analysis: Field, cluster: Surroundings): Mistake[] {
  const found = analysis.each('templates').map((ref) => {
    const { target } = template(ref);
    return cluster.find(target.kind === 'AnalysisTemplate' ? target : { ...target, namespace: undefined });
  });
  const templates = [...new Set(found)].filter((each) => each !== undefined);
  const nameOf = (item: Field): string => item.at('name').text ?? '';
  const metrics = groupBy(
    templates.flatMap((each) => each.each('spec.metrics')),
    nameOf,
  );
  const [repeated] = [...metrics].find(([, named]) => named.length > 1) ?? [];
  if (repeated) {
    const text = `has an analysis with two metrics named ${quote(repeated)}, so ${without}.`;
    return [error(analysis.at('templates'), text, 'Rename one of them.')];
  }
  // A template that Berth does not read may give any argument a value.
  if (found.some((each) => !each || each.each('spec.templates').length > 0)) return [];
  const declared = templates.flatMap((each) => each.each('spec.args'));
  const hasValue = (arg: Field): boolean =>
    (arg.at('value').value ?? arg.at('valueFrom').value) !== undefined;
  const given = new Set([...analysis.each('args'), ...declared.filter(hasValue)].map(nameOf));
  const lacking = declared.map(nameOf).find((name) => !given.has(name));
  if (!lacking) return [];
  const text = `gives its analysis no value for the argument ${quote(lacking)}, so ${without}.`;
  return [error(analysis.at('templates'), text, 'Add it to the args of the analysis.')];
}
