import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Overview, ResourceDocument, WriteResult } from '../../server/types';
import { Outcome } from '../review/outcome';
import { ReviewPanel } from '../review/review-panel';
import type { Router } from '../state/route';
import { FindingList } from '../ui/findings';
import { Notice } from '../ui/notice';
import { listed } from '../words';
import { changesBetween } from './model/draft';
import type { Field } from './model/fields';
import { Sections } from './sections';
import { useForm, type Subject } from './use-form';

interface ResourceFormProps {
  readonly overview: Overview;
  readonly router: Router;
  readonly subject: Subject;
  readonly onSaved: (result: WriteResult) => Promise<void>;
  readonly onReload?: () => void;
  readonly onInherit?: (field: Field) => void;
}

export function ResourceForm(props: ResourceFormProps): JSX.Element {
  const { overview, router, subject, onReload } = props;
  const [attempts, setAttempts] = useState(0);
  const [older, setOlder] = useState<ResourceDocument>();
  const { form, write, findings, changed, needsSlug, mistakes } = useForm(overview, subject, attempts > 0);
  const element = useRef<HTMLFormElement>(null);
  const isNew = subject.slug === undefined;

  useLayoutEffect(() => {
    router.setUnsaved(changed);
    return () => router.setUnsaved(false);
  }, [changed]);

  // An untouched form follows the file. A touched one waits for the user to meet the conflict.
  const shownOverview = useRef(overview);
  useEffect(() => {
    if (shownOverview.current !== overview && !changed) onReload?.();
    shownOverview.current = overview;
  }, [overview]);

  useLayoutEffect(() => {
    if (attempts === 0) return;
    const invalid = 'input[aria-invalid=true], [aria-invalid=true] input:checked';
    const find = (selector: string): HTMLElement | null | undefined =>
      element.current?.querySelector(selector);
    (find(invalid) ?? (write.answer?.problem && find('.review-body')))?.focus();
  }, [attempts]);

  function submit(event: Event): void {
    event.preventDefault();
    if (write.ready) void write.save(props.onSaved);
    else setAttempts(attempts + 1);
  }

  function loadNewer(): void {
    setOlder(subject.document);
    onReload?.();
  }

  const sections = (
    <fieldset class="stack" disabled={overview.readOnly}>
      <Sections
        form={{ ...form, inherit: props.onInherit }}
        clusters={overview.clusters}
        isNew={isNew}
        needsSlug={needsSlug}
      />
    </fieldset>
  );
  if (overview.readOnly) {
    return (
      <div class="editor">
        {sections}
        <div class="stack">
          <Notice tone="neutral" title="This server is read-only.">
            <p>To edit, start berth serve without --read-only.</p>
          </Notice>
          {findings.length > 0 && <FindingList findings={findings} />}
        </div>
      </div>
    );
  }

  const theirs =
    older && older !== subject.document && changesBetween({ ...form.scope, document: older }, form.scope);
  return (
    <form ref={element} class="editor" noValidate onSubmit={submit}>
      {sections}
      <ReviewPanel
        write={write}
        idleStatus={mistakes[0]?.message ?? 'No changes'}
        saveLabel={isNew ? 'Create' : 'Save'}
        onCancel={() => router.go({ view: 'fleet' })}
      >
        {theirs && (
          <Notice tone="accent" title="Your changes now sit on the newer version." role="status">
            <p>It changed {theirs.length > 0 ? listed(theirs) : 'only what this form does not show'}.</p>
          </Notice>
        )}
        {write.answer || write.checking ? (
          <Outcome write={write} known={overview.diagnostics} onReload={loadNewer} />
        ) : (
          <>
            {findings.length > 0 && <FindingList findings={findings} />}
            <p class="muted">
              {isNew ? 'Give it a name and an image' : 'Change a field'} to see the diff, and whether pods
              restart. Nothing is written until you save.
            </p>
          </>
        )}
      </ReviewPanel>
    </form>
  );
}
