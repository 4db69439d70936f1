// eslint-disable-next-line @typescript-eslint/no-require-imports -- it has no types
const { Parser } = require('commonmark');

/** What a renderer makes of a document: its kinds of node, its raw HTML, and its text outside code. */
export function markupIn(markdown: string) {
  const nodes: { type: string; literal: string }[] = [];
  const walker = new Parser().parse(markdown).walker();
  for (let step = walker.next(); step; step = walker.next()) if (step.entering) nodes.push(step.node);
  const literals = (pattern: RegExp) =>
    nodes.filter(({ type }) => pattern.test(type)).map((node) => node.literal);
  return {
    types: [...new Set(nodes.map(({ type }) => type))].sort(),
    html: literals(/^html/),
    text: literals(/^text$/).join(''),
  };
}
