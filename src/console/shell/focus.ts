import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * Moves focus as a page load would: to the new view's heading. Coming back from a resource, it goes to that
 * resource's link instead, so that the keyboard keeps its place in a long list.
 */
export function useFocusOnArrival(href: string): void {
  const previous = useRef(href);
  useLayoutEffect(() => {
    const from = previous.current;
    previous.current = href;
    if (from === href) return;
    const links = [...document.querySelectorAll<HTMLAnchorElement>('main [data-returns-focus]')];
    const origin =
      links.find((link) => link.hash === href) ??
      links.find((link) => `${from}/`.startsWith(`${link.hash}/`));
    scrollTo(0, 0);
    (origin ?? document.querySelector<HTMLElement>('main h1'))?.focus();
  }, [href]);
}
