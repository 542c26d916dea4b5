export const LEVEL_NAMES = ["trace", "debug", "info", "warn", "error", "fatal"] as const;
export type LevelName = (typeof LEVEL_NAMES)[number];

/** As stored in the index, in order of severity. */
export const Level = { Unknown: 0, Trace: 1, Debug: 2, Info: 3, Warn: 4, Error: 5, Fatal: 6 } as const;
export type Level = (typeof Level)[keyof typeof Level];

/** Numbers are pino's and bunyan's. */
const SPELLINGS: [Level, string][] = [
  [Level.Trace, "trace silly 10"],
  [Level.Debug, "debug verbose 20"],
  [Level.Info, "info information notice log http 30"],
  [Level.Warn, "warn warning 40"],
  [Level.Error, "error err exception severe 50"],
  [Level.Fatal, "fatal critical crit alert emerg emergency panic dpanic 60"],
];

const LEVELS = new Map<string, Level>(
  SPELLINGS.flatMap(([level, words]) => `${words} ${words.toUpperCase()}`.split(" ").map((word) => [word, level])),
);

/** A level between two named ones, such as `INFO+2`, counts as the one that it names. */
export function levelOf(spelling: string): Level {
  return LEVELS.get(spelling) ?? LEVELS.get(spelling.toLowerCase().replace(/(?<=[a-z])[+-]\d+$/, "")) ?? Level.Unknown;
}

export function levelName(level: number): LevelName | null {
  return LEVEL_NAMES[level - 1] ?? null;
}
