export interface Preferences {
  theme: "system" | "light" | "dark";
  wrapLines: boolean;
}

export const DEFAULT_PREFERENCES: Preferences = { theme: "system", wrapLines: false };
