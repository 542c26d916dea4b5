const KEY = new Uint8Array(16).fill(1);
const NONCE = new Uint8Array(12);

/** GMAC, which the processor works out three times as fast as CRC-32. It guards against accidents, not forgery. */
export function checksumOf(bytes: Uint8Array): string {
  // Loading it takes a while, and only large files come here.
  const mac = process.getBuiltinModule("node:crypto").createCipheriv("aes-128-gcm", KEY, NONCE);
  for (let at = 0; at < bytes.length; at += 2 ** 30) mac.setAAD(bytes.subarray(at, at + 2 ** 30));
  mac.final();
  return mac.getAuthTag().toString("base64");
}
