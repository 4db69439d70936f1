import type { ManifestFile } from '../constructs/manifest-file';
import { groupOf, identityOf, type KubeObject } from '../values/object';
import { oncePer } from '../values/once';
import { addTo } from './collections';

/** A final object, with the unit that can say where it came from. */
export interface Item {
  readonly manifestFile: ManifestFile;
  readonly object: KubeObject;
}

interface Entry extends Item {
  readonly identity: string;
  readonly type: string;
}

const entriesOf = oncePer((manifestFile: ManifestFile) =>
  manifestFile.objects.map((object): Entry => {
    return {
      manifestFile,
      object,
      identity: identityOf(object),
      type: `${groupOf(object.apiVersion)}/${object.kind}`,
    };
  }),
);

/** One cluster's objects by identity and kind. A repeated identity is set aside, so that it is one finding. */
export class Inventory {
  readonly items: Item[] = [];
  readonly repeats: { readonly first: Item; readonly repeat: Item }[] = [];
  private readonly byIdentity = new Map<string, Item>();
  private readonly byType = new Map<string, Item[]>();

  constructor(manifestFiles: readonly ManifestFile[]) {
    for (const manifestFile of manifestFiles) {
      for (const entry of entriesOf(manifestFile)) {
        const first = this.byIdentity.get(entry.identity);
        if (first) {
          this.repeats.push({ first, repeat: entry });
          continue;
        }
        this.items.push(entry);
        this.byIdentity.set(entry.identity, entry);
        addTo(this.byType, entry.type, entry);
      }
    }
  }

  ofKind(group: string, kind: string): readonly Item[] {
    return this.byType.get(`${group}/${kind}`) ?? [];
  }

  find(apiVersion: string, kind: string, namespace: string | undefined, name: string): Item | undefined {
    return this.byIdentity.get(identityOf({ apiVersion, kind, metadata: { namespace, name } }));
  }
}
