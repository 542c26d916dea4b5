export const FILTER_ID = "start-filter";

export function focusStartFilter(): void {
  (document.getElementById(FILTER_ID) as HTMLInputElement | null)?.select();
}
