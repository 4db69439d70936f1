import path from 'node:path';
import { ROOT } from '../support/repo';
import { findTool, runTool } from './support/tools';

test('actionlint finds nothing wrong with the workflow that users get', async () => {
  const result = await runTool(findTool('actionlint'), [path.join(ROOT, 'templates/ci/github.yml')]);
  expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
});
