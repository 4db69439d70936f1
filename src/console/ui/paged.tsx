import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

const MORE = 100;

/** The first items of a list that may be long, and a button for more. Drawing only these keeps typing quick. */
export function usePaged<T>(items: readonly T[], first: number): [readonly T[], JSX.Element | null] {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  if (left <= 0) return [items, null];

  const showMore = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    // The button is about to go, and would take the keyboard's place in the page with it.
    if (left <= MORE) currentTarget.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true });
    setLimit(limit + MORE);
  };
  return [
    items.slice(0, limit),
    <button type="button" class="more" onClick={showMore}>
      {left > MORE ? `Show ${MORE} more of ${left.toLocaleString('en')}` : `Show ${left} more`}
    </button>,
  ];
}
