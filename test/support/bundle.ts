/** An edit of the bundle that keeps its length, and that `--help` shows. The bundle may break a line inside a string. */
export function withUsageInCapitals(bundle: string): string {
  const usage = new RegExp([...'Usage:'].join(String.raw`(?:\\\n)?`), 'g');
  return bundle.replace(usage, (found) => found.toUpperCase());
}
