import { basename } from "node:path";
import type { DiscoveryApi, ListingPage, ListingSpec } from "../../../shared/discovery.ts";
import { InputError } from "../../../shared/model/limits.ts";
import type { Engine } from "../engine.ts";
import { statsOf } from "../sources/bytes.ts";
import { filesIn, LOG_NAME } from "../sources/files/folder.ts";
import { type Head, Listing, type Origin } from "./listing.ts";
import { peek } from "./peek.ts";
import { type Candidate, placesOnThisMachine, Walker } from "./walker.ts";

async function headOf(path: string): Promise<Head | undefined> {
  const head = await peek(path);
  return head && { app: head.format.name, isConfident: head.isConfident, title: head.title, project: head.folder };
}

export function candidatesIn(folder: string): Candidate[] {
  return filesIn(folder).map((path) => ({ path, isDoubtful: !LOG_NAME.test(basename(path)) }));
}

export function listingOf(candidates: Origin["candidates"]): Listing {
  return new Listing({ candidates, headOf });
}

export function machineListing(): Listing {
  const walker = new Walker();
  return listingOf((isThorough) => {
    if (isThorough) walker.forget();
    return walker.walk(placesOnThisMachine());
  });
}

/** What a window may choose from: the apps' own places, and the folders that the user opened. */
export class Discovery implements DiscoveryApi {
  readonly #engine: Engine;
  readonly #machine = machineListing();
  #folders = new Map<string, Listing>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** For the host alone to call. */
  setFolders(folders: readonly string[]): void {
    const listingFor = (folder: string): Listing => this.#folders.get(folder) ?? listingOf(() => candidatesIn(folder));
    this.#folders = new Map(folders.map((folder) => [folder, listingFor(folder)]));
  }

  async listing({ folder, filter }: ListingSpec, start: number, count: number): Promise<ListingPage> {
    const listing = folder === null ? this.#machine : this.#folders.get(folder);
    if (!listing) throw new InputError("this folder is not open");
    if (folder !== null && !statsOf(folder)?.isDirectory()) throw new InputError("the folder is no longer there");
    await listing.update();
    return listing.page(filter, start, count);
  }

  async openListed(path: string): Promise<boolean> {
    const verdicts = await Promise.all([this.#machine, ...this.#folders.values()].map((listing) => listing.has(path)));
    const isListed = this.#folders.has(path) || verdicts.includes(true);
    if (isListed) this.#engine.emit("wantsOpened", path);
    return isListed;
  }
}
