import type { JSX } from 'preact';
import type { WriteResult } from '../../server/types';
import type { Success, Write } from '../api';
import type { Checkout } from '../state/checkout';
import { Dialog } from '../ui/dialog';
import { Outcome } from './outcome';
import { useWrite } from './use-write';

interface ConfirmWriteProps {
  readonly title: string;
  readonly explanation: string;
  readonly actionLabel: string;
  readonly write: Write;
  readonly checkout: Checkout;
  readonly onReload: () => void;
  readonly onDone: (saved: Success<WriteResult>) => Promise<void>;
  readonly onClose: () => void;
}

/** A removal, with its diff in view before it can be confirmed. */
export function ConfirmWrite(props: ConfirmWriteProps): JSX.Element {
  const write = useWrite(props.write, props.checkout);
  return (
    <Dialog
      title={props.title}
      closeLabel="Cancel"
      onClose={props.onClose}
      action={
        <button
          type="button"
          class="button danger"
          aria-disabled={!write.ready}
          onClick={() => write.save(props.onDone)}
        >
          {write.saving ? 'Saving…' : props.actionLabel}
        </button>
      }
    >
      <p>{props.explanation}</p>
      <Outcome write={write} known={props.checkout.overview.diagnostics} onReload={props.onReload} />
    </Dialog>
  );
}
