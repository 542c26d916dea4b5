import { type Machine, namedBy, type Place, pathOn } from "../places.ts";

const app = "Avocado";

/** The files lie in a checkout, whose root is two folders above where its server runs. */
function inCheckout(machine: Machine, ...names: string[]): Place[] {
  const { workingFolder } = machine;
  const root = /^(.+)[\\/]apps[\\/][^\\/]+$/.exec(workingFolder)?.[1] ?? workingFolder;
  return [{ app, file: pathOn(machine, root, ...names), project: root }];
}

export function telemetryPlaces(machine: Machine): Place[] {
  return [
    ...namedBy(machine, "CHAT_TELEMETRY_FILE").map((file) => ({ app, file })),
    ...inCheckout(machine, ".data", "chat-telemetry.ndjson"),
  ];
}

export function serverLogPlaces(machine: Machine): Place[] {
  return inCheckout(machine, ".run", "devctl", "dev.log");
}
