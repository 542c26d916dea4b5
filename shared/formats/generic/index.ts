export { jsonLog } from "./json-log.ts";
export { plainText } from "./plain-text.ts";
