import { below } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { isEmpty } from '../../values/json';
import type { Rule } from '../view';

const CODE = 'pool-without-selector';

export const poolWithoutSelector: Rule = ({ build }, report) => {
  build.cluster.nodePools?.forEach((pool, index) => {
    if (!isEmpty(pool.nodeSelector)) return;
    const users = build.manifestFiles.filter(
      (manifestFile) => manifestFile.resource?.pool?.name === pool.name,
    );
    if (users.length > 0 && users.every((manifestFile) => manifestFile.allow.includes(CODE))) return;
    const aside = pool.tolerations?.length
      ? ' Tolerations let a pod onto a node; they do not send it there.'
      : '';
    report({
      code: CODE,
      location: below(build.location, 'nodePools', index, 'name'),
      message: `Pool ${quote(pool.name)} has no nodeSelector, so its pods can run on any node.${aside}`,
      hint: "Add a nodeSelector with a label that only this pool's nodes have.",
    });
  });
};
