import { pooledDemandsOf } from '../../../src/analysis/scheduling/alike';
import { assess } from '../../../src/analysis/scheduling/assessment';
import { nodeGroupsOf } from '../../../src/analysis/scheduling/nodes';
import { Steps } from '../../../src/analysis/scheduling/solver/steps';
import { questionAfter, strandedIn } from '../../../src/analysis/scheduling/survival';
import { build } from '../../support/fleet';
import { documentsOf } from './support/documents';
import { randomClusters, type App, type RandomCluster } from './support/random-clusters';

/** Gives each app a twin of the same size and wishes, which has no rule of its own and which no rule names. */
function withTwins(cluster: RandomCluster): RandomCluster {
  const twins = cluster.apps
    .filter(({ kind }) => kind !== 'DaemonSet')
    .map((app): App => ({
      ...app,
      name: `${app.name}-twin`,
      replicas: 1,
      avoids: [],
      seeks: undefined,
      spreads: [],
      hostPort: undefined,
      mountsClaim: false,
    }));
  // The twin comes first, so that it would stand for the other if the two were wrongly pooled.
  return { ...cluster, apps: [...twins, ...cluster.apps] };
}

test('pooled demands strand a pod exactly where the separate demands do', () => {
  const fleet = build(randomClusters(31, 300).map(withTwins).flatMap(documentsOf));
  const outcomes = fleet.clusters.flatMap(({ cluster: { name }, model }) => {
    const { pods } = assess(model);
    return nodeGroupsOf(model.facts).map((group) => {
      const question = questionAfter(model, pods, new Map([[group, 1]]));
      const [separate, pooled] = [question.demands, pooledDemandsOf(pods)].map(
        (demands) => strandedIn({ ...question, demands }, new Steps(1_000_000)).length > 0,
      );
      return { name, separate, pooled, isFewer: pooledDemandsOf(pods).length < question.demands.length };
    });
  });
  expect(outcomes.filter(({ separate, pooled }) => separate !== pooled)).toEqual([]);
  for (const strands of [true, false])
    expect(
      outcomes.filter(({ isFewer, separate }) => isFewer && separate === strands).length,
    ).toBeGreaterThan(50);
});
