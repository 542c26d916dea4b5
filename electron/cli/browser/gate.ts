import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** Any port will do, since a tunnel may show ours as another. A name of someone else's would mean DNS rebinding. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

/**
 * Lets through only the user who has the token. It stands in every path rather than in a cookie, which a browser would
 * also send to every other server on this machine.
 */
export class Gate {
  readonly token = randomBytes(24).toString("hex");

  /** The address that a request is for, or undefined if it is refused. */
  admit({ url, headers: { host = "", origin, upgrade } }: IncomingMessage): URL | undefined {
    const address = LOOPBACK_HOST.test(host) ? URL.parse(`http://${host}${url}`) : null;
    // A browser names the page behind every socket, and behind any request that another site's script makes.
    const isOurPage = origin === undefined ? upgrade === undefined : origin === address?.origin;
    const given = address?.pathname === "/" ? address.searchParams.get("token") : address?.pathname.split("/")[1];
    return address && isOurPage && this.#isToken(given ?? "") ? address : undefined;
  }

  #isToken(text: string): boolean {
    const given = Buffer.from(text);
    return given.length === this.token.length && timingSafeEqual(given, Buffer.from(this.token));
  }
}
