import { isIP, isIPv4, isIPv6 } from 'node:net';

const DATE = /^(\d{4}-\d\d)-(\d\d)$/;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)$/i;

/** The formats of text that CRDs use in practice. The server ignores one that it does not know, and so does Berth. */
export const FORMATS: Readonly<Record<string, (text: string) => boolean>> = {
  byte: (text) => /^[a-z\d+/]+={0,2}$/i.test(text) && text.length % 4 === 0,
  cidr: (text) => {
    const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
    return isIP(unpadded(address)) > 0 && Number(bits) <= (address.includes(':') ? 128 : 32);
  },
  date: isDate,
  'date-time': (text) => {
    const [date = '', time = ''] = text.split(/t/i);
    return isDate(date) && TIME.test(time);
  },
  duration: (text) => /^[-+]?0$|\d\.?\s*[a-zµμ]/i.test(text),
  ipv4: (text) => text.includes('.') && (isIPv4(unpadded(text)) || isIPv6(text)),
  ipv6: isIPv6,
  uri: (text) => /^([a-z][-+.a-z\d]*:|\/|\*$)/i.test(text),
  uuid: (text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text),
};

function isDate(text: string): boolean {
  return DATE.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

/** The server takes `010.0.0.1`. */
function unpadded(address: string): string {
  return address.replace(/\b0+(?=\d)/g, '');
}
