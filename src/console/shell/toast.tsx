import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Icon } from '../ui/icon';

const SHOWN_MS = 12_000;

export interface Saved {
  readonly message: string;
  readonly commit?: string;
}

interface ToastProps {
  readonly saved?: Saved;
  /** Whether each save is a commit, even one whose answer was lost. */
  readonly commits?: boolean;
  readonly onClose: () => void;
}

/** Says what is left to do, since a write reaches no cluster until it is pushed. */
export function Toast({ saved, commits, onClose }: ToastProps): JSX.Element {
  useEffect(() => {
    if (!saved) return;
    const timer = setTimeout(onClose, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [saved]);
  return (
    <div role="status">
      {saved && (
        <div class="toast tone-good">
          <Icon name="check" />
          <p>
            <strong>{saved.message}</strong>{' '}
            {saved.commit
              ? `Push commit ${saved.commit.slice(0, 7)} to deploy.`
              : commits
                ? 'Push to deploy.'
                : 'Commit and push to deploy.'}
          </p>
          <button type="button" class="icon-button" title="Dismiss" onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
