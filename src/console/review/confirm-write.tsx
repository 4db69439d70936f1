import type { JSX } from 'preact';
import type { Diagnostic } from '../../diagnostics/finding';
import type { WriteResult } from '../../server/types';
import type { Write } from '../api';
import { Dialog } from '../ui/dialog';
import { Outcome } from './outcome';
import { useWrite } from './use-write';

interface ConfirmWriteProps {
  readonly title: string;
  readonly explanation: string;
  readonly actionLabel: string;
  readonly write: Write;
  readonly known: readonly Diagnostic[];
  readonly onReload: () => void;
  readonly onDone: (result: WriteResult) => Promise<void>;
  readonly onClose: () => void;
}

/** A removal, with its diff in view before it can be confirmed. */
export function ConfirmWrite(props: ConfirmWriteProps): JSX.Element {
  const write = useWrite(props.write);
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
          {props.actionLabel}
        </button>
      }
    >
      <p>{props.explanation}</p>
      <Outcome write={write} known={props.known} onReload={props.onReload} />
    </Dialog>
  );
}
