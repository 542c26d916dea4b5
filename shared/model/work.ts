/** Long work that yields wherever it may be paused, so that one text of it serves both a window and a command. */
export type Work<Result> = Generator<void, Result>;

/** For a loop whose rounds are too short to pause after each. */
export function isPause(round: number): boolean {
  return (round & 0xfff) === 0;
}

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** `map`, for items that each take a while. */
export function* mapEach<Item, Result>(items: Iterable<Item>, resultOf: (item: Item) => Result): Work<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(resultOf(item));
    yield;
  }
  return results;
}
