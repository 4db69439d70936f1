import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../server/types';
import type { JsonObject } from '../../values/json';
import { getResource } from '../api';
import { ConfirmWrite } from '../review/confirm-write';
import type { Saved } from '../shell/toast';
import { useLoaded } from '../state/loaded';
import { hrefOf, type Router } from '../state/route';
import { ProblemNotice } from '../ui/notice';
import { Empty, Loading, PageHead } from '../ui/page';
import type { Field } from './model/fields';
import { textOf, withValue, type Keys } from './model/json';
import { overrideKeys } from './model/scope';
import { ResourceForm } from './resource-form';
import { ScopeTabs } from './scope-tabs';

interface EditorProps {
  readonly overview: Overview;
  readonly router: Router;
  readonly onSaved: (saved: Saved) => Promise<void>;
}

export function CreateView({
  overview,
  router,
  onSaved,
  cluster,
}: EditorProps & { cluster: string }): JSX.Element {
  const document: JsonObject = overview.clusters.length > 1 ? { clusters: cluster ? [cluster] : 'all' } : {};
  return (
    <>
      <PageHead title="New resource" summary="An image, and how to host it" />
      <ResourceForm
        overview={overview}
        router={router}
        subject={{ document }}
        onSaved={async ({ resource, commit }) => {
          await onSaved({ message: `Created ${textOf(resource.name)}.`, commit });
          router.go({ view: 'fleet' });
        }}
      />
    </>
  );
}

/** Something to take out of the file, once the user has confirmed it. */
interface Removal {
  readonly title: string;
  readonly explanation: string;
  readonly actionLabel: string;
  readonly done: string;
  /** Absent for the whole resource. */
  readonly keys?: Keys;
}

export function EditView(props: EditorProps & { slug: string; override?: string }): JSX.Element {
  const { overview, router, onSaved, slug, override } = props;
  const { value: document, etag, problem, reload } = useLoaded(() => getResource(slug), [slug]);
  const [removal, setRemoval] = useState<Removal>();
  const resource = overview.resources.find((resource) => resource.slug === slug);
  const subject = document && { slug, document, etag, override };
  const hasOverride = document && override !== undefined && overrideKeys(document).includes(override);

  async function finish(message: string, commit: string | undefined, leave: boolean): Promise<void> {
    await Promise.all([onSaved({ message, commit }), leave || reload()]);
    setRemoval(undefined);
    if (leave) router.go({ view: 'fleet' });
  }

  return (
    <>
      <PageHead
        title={slug}
        summary={resource && `${resource.namespace}/${resource.name} · ${resource.file}`}
      >
        {subject && !overview.readOnly && (override === undefined || hasOverride) && (
          <button
            type="button"
            class="button quiet-danger"
            onClick={() => setRemoval(override === undefined ? deletion(slug) : overrideRemoval(override))}
          >
            {override === undefined ? 'Delete' : 'Remove override'}
          </button>
        )}
      </PageHead>
      {problem?.status === 404 && !subject ? (
        <Empty title="No such resource">
          <p>It may have been renamed or deleted.</p>
          <a href={hrefOf({ view: 'fleet' })}>Back to the fleet</a>
        </Empty>
      ) : problem ? (
        <ProblemNotice problem={problem} onRetry={reload} />
      ) : (
        !subject && <Loading />
      )}
      {subject && <ScopeTabs overview={overview} subject={subject} />}
      {subject && (
        <ResourceForm
          key={override}
          overview={overview}
          router={router}
          subject={subject}
          onReload={reload}
          onSaved={({ commit }) => finish(`Saved ${slug}.`, commit, true)}
          onInherit={override === undefined ? undefined : (field) => setRemoval(inheritance(override, field))}
        />
      )}
      {removal && (
        <ConfirmWrite
          {...removal}
          write={
            removal.keys
              ? { method: 'PATCH', slug, etag, body: withValue({}, removal.keys, null) }
              : { method: 'DELETE', slug, etag }
          }
          known={overview.diagnostics}
          onReload={reload}
          onDone={({ commit }) => finish(removal.done, commit, !removal.keys)}
          onClose={() => setRemoval(undefined)}
        />
      )}
    </>
  );
}

function deletion(slug: string): Removal {
  return {
    title: `Delete ${slug}?`,
    explanation: 'This removes it from the config and the output.',
    actionLabel: 'Delete',
    done: `Deleted ${slug}.`,
  };
}

function overrideRemoval(override: string): Removal {
  return {
    title: `Remove the override for ${override}?`,
    explanation: 'Each field that it sets goes back to the inherited value.',
    actionLabel: 'Remove override',
    done: `Removed the override for ${override}.`,
    keys: ['overrides', override],
  };
}

function inheritance(override: string, { label, keys }: Field): Removal {
  return {
    title: `${label}: use the inherited value?`,
    explanation: `This takes the field out of the override for ${override}.`,
    actionLabel: 'Inherit',
    done: `${label} is inherited on ${override}.`,
    keys: ['overrides', override, ...keys],
  };
}
