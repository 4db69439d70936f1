/** The hosts that a workload's containers name in `env`, `command` or `args`. */
import type { Path } from '../../base/diagnostics/location';
import { own } from '../../base/values/json';
import { memoize } from '../../base/values/memo';
import { oncePer } from '../../base/values/once';
import { NOT_CALLED, settingsOf } from '../snapshot/container-settings';
import type { TypedPod } from '../snapshot/workload';

export interface Address {
  readonly host: string;
  readonly port?: number;
  /** The port is only the scheme's default, or the text may be no address, as in `chown postgres:999`. */
  readonly isPortInDoubt: boolean;
  readonly path: Path;
}

/** A whole word that is `[scheme://][user@]host[:port][/path]`. gRPC writes a third slash after `dns:`. */
const ADDRESS =
  /^(?:([A-Za-z][\w+:]*):\/\/(?:(?<=^dns:..)\/)?)?(?:[^@/]*@)?([a-z][-a-z0-9.]*)(?::(\d{1,5}))?([/?].*)?$/;

/** Under these settings, a bare word is a host. */
const NAMES_HOST = /(host(name)?|addr(ess(es)?)?|server|endpoint|broker|ur[li])s?$/i;

/** These settings hold an address that is for others to call, or an image. */
const FOR_OTHERS = /advertis|public|external|issuer|audience|redirect|callback|listen|bind|image/i;

const DEFAULT_PORTS: Readonly<Record<string, number>> = { http: 80, https: 443, ws: 80, wss: 443 };

export const addressesIn = oncePer((pod: TypedPod): readonly Address[] =>
  settingsOf(pod, mayNameHost).flatMap(({ text, path, container, variable, flag = '' }) => {
    if (variable === undefined) return addressesOf(text, flag, path);
    const portName = variable.endsWith('HOST') && variable.replace(/HOST$/, 'PORT');
    const port = portName && Number(container.env?.findLast(({ name }) => name === portName)?.value);
    return addressesOf(text, variable, path, port || undefined);
  }),
);

/** Most settings are passed over here, at little cost. */
function mayNameHost(text: string, setting: string): boolean {
  return (/[:=]|\.svc/.test(text) || namesHost(setting)) && !isNotCalled(setting);
}

function addressesOf(text: string, outerSetting: string, path: Path, portBeside?: number): Address[] {
  return text.split(/[\s;]+/).flatMap((word, _, words) => {
    const [, key, value = word] = /^([\w.-]+)=(.*)$/.exec(word) ?? [];
    if (key && isNotCalled(key)) return [];
    const isHost = namesHost(key ?? (words.length === 1 ? outerSetting : ''));
    return value.split(/[,"']/).flatMap((part) => {
      const [, scheme, host, digits, rest] = ADDRESS.exec(part) ?? [];
      if (!host || !(scheme || digits || (isHost && !rest) || host.includes('.svc'))) return [];
      if (scheme === 'file' || scheme === 'unix' || scheme === 's3' || scheme === 'gs') return [];
      const given = digits ? Number(digits) : portBeside;
      const isPortInDoubt = !given || !(scheme || isHost || host.includes('.'));
      return { host, port: given ?? own(DEFAULT_PORTS, scheme ?? ''), isPortInDoubt, path };
    });
  });
}

const namesHost = memoize((setting) => NAMES_HOST.test(setting));
const isNotCalled = memoize((setting) => NOT_CALLED.test(setting) || FOR_OTHERS.test(setting));
