import { FUZZ_TARGETS } from '../scripts/fuzz/targets';

test.each(Object.entries(FUZZ_TARGETS))('%s', (_, run) => run({ seed: 7, numRuns: 300 }));
