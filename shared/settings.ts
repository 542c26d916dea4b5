export interface Preferences {
  theme: "system" | "light" | "dark";
  wrapLines: boolean;
  /** `gap` is the time since the row before. */
  times: "utc" | "local" | "gap";
  /** Whether the transcript shows each message's figures. */
  messageFigures: boolean;
}

export const DEFAULT_PREFERENCES: Preferences = {
  theme: "system",
  wrapLines: false,
  times: "utc",
  messageFigures: true,
};
