import type { Finding } from '../../../base/diagnostics/finding';
import { locationInFile } from '../../../base/diagnostics/location';
import type { Config, Declared } from '../documents/load';
import { ambiguousValueFindings, hasAmbiguousVariable } from './ambiguous-values';
import type { RenderChart } from './chart-values';
import { clusterVariableFindings } from './cluster-variables';
import { strayComponentFindings } from './components';
import { emptyValueFindings } from './empty-values';
import { noEffectFindings } from './no-effect';
import { sectionsOf } from './sections';
import { unreplaceableFindings, unreplacedFindings, unusedVariableFindings } from './variables';

/** Reports config that is valid, but most likely does not mean what its author meant. `script` is the text of `extend.js`. */
export function slipFindings(config: Config, script: string, render: RenderChart): Finding[] {
  const findings = [
    ...noEffectFindings(config),
    ...strayComponentFindings(config),
    ...skippedFileFindings(config),
    ...(config.hasVariables
      ? [
          ...unusedVariableFindings(config),
          ...unreplaceableFindings(config),
          ...clusterVariableFindings(config, script),
        ]
      : unreplacedFindings(config)),
  ];
  const hasDoubtfulVariables =
    config.hasVariables &&
    [...config.clusters, ...config.profiles, ...config.resources, ...config.bundles].some(
      hasAmbiguousVariable,
    );
  const mayHaveSlips = ({ document, template }: Declared<unknown>): boolean =>
    document.hasEmptyValues ||
    document.hasAmbiguousValues ||
    (hasDoubtfulVariables && template !== undefined);
  for (const section of sectionsOf(config, mayHaveSlips)) {
    for (const finding of emptyValueFindings(section, render)) findings.push(finding);
    for (const finding of ambiguousValueFindings(section)) findings.push(finding);
  }
  return findings;
}

function skippedFileFindings(config: Config): Finding[] {
  return config.misnamedFiles.map((name) => ({
    code: 'skipped-file',
    location: locationInFile(name),
    message: `${name} is not read, because of how its name ends. What it describes would be pruned.`,
    hint: 'Berth reads *.yaml, *.yml, *.json and extend.js. Rename the file, or move it out of the config folder.',
  }));
}
