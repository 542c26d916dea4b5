export { chattyBrowserDump } from "./browser-dump.ts";
export { chattyDatabase } from "./database/index.ts";
export { chattyHeadless } from "./headless.ts";
export { chattyLog } from "./log/index.ts";
