import { Level, levelOf } from "../../model/level.ts";
import { BySymbol } from "../../model/symbols.ts";
import { withoutEscapes } from "../../scan/clean.ts";

const { Trace, Debug, Info, Warn, Error: Failure, Fatal, Unknown } = Level;
const SYSLOG = [Fatal, Fatal, Fatal, Failure, Warn, Info, Info, Debug];
const LOG15 = new Map<string, Level>([
  ["dbug", Debug],
  ["eror", Failure],
]);

/** How a producer spells its levels. Names mean the same everywhere, but numbers clash. */
export type LevelScale = BySymbol<Level>;

function scale(ofNumber: (value: number) => Level): LevelScale {
  // winston's colorize() puts its codes inside the value.
  return new BySymbol((text) =>
    /^\d+(?:\.0+)?$/.test(text) ? ofNumber(Number(text)) : (LOG15.get(text) ?? levelOf(withoutEscapes(text).trim())),
  );
}

/** A custom level counts as the named one below it. */
function inTens(value: number, levels: Level[]): Level {
  return levels[Math.min(Math.floor(value / 10), levels.length - 1)];
}

export const PINO_LEVELS = scale((value) => inTens(value, [Trace, Trace, Debug, Info, Warn, Failure, Fatal]));
export const PYTHON_LEVELS = scale((value) =>
  value === 0 ? Unknown : inTens(value, [Trace, Debug, Info, Warn, Failure, Fatal]),
);
/** For an unknown producer: syslog's 0 to 7 and pino's 10 to 60, which do not overlap. */
export const USUAL_LEVELS = scale((value) => SYSLOG[value] ?? levelOf(String(value - (value % 10))));
