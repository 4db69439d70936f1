const MOST_REMEMBERED = 5000;

/** Remembers a pure function's answers. A fleet repeats few distinct texts very many times. */
export function memoize<T, Key extends string | number = string>(
  compute: (text: Key) => T,
): (text: Key) => T {
  const answers = new Map<Key, T>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined || answers.has(text)) return known as T;
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    const answer = compute(text);
    answers.set(text, answer);
    return answer;
  };
}

/** Bounds what a long-running server keeps of a document's earlier forms. */
const MOST_FORMS = 64;

/** Adds an item to a list that forgets its oldest, and returns the item. */
export function remember<T>(list: T[], item: T): T {
  if (list.push(item) > MOST_FORMS) list.shift();
  return item;
}
