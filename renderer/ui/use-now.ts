import { useEffect, useState } from "react";

/** The time, renewed at this interval until `until`, so that nothing ticks in an idle window. */
export function useNow(intervalMs: number, until: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (Date.now() >= until) return undefined;
    const timer = setInterval(() => {
      setTick(Date.now());
      if (Date.now() >= until) clearInterval(timer);
    }, intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs, until]);
  return Date.now();
}
