import { HashIndex } from "./hash-index.ts";
import { InputError, MAX_SYMBOLS } from "./limits.ts";

export type SymbolId = number;

/** Strings that recur, such as kinds, tool names and conversation ids. Id 0 is the empty string. */
export class Symbols {
  readonly texts: string[];
  /** What each `BySymbol` has worked out for these symbols. */
  readonly derived: unknown[][] = [];
  readonly #ids = new Map<string, SymbolId>();
  readonly idsByHash = new HashIndex();

  constructor(texts: string[] = [""]) {
    this.texts = texts;
    for (let id = texts.length - 1; id >= 0; id--) this.#ids.set(texts[id], id);
  }

  /** For ids too many to decode: it tells them apart, but its text is empty. */
  idOfHash(hash: number): SymbolId {
    const id = this.idsByHash.get(hash) || this.texts.push("") - 1;
    this.idsByHash.set(hash, id);
    return id;
  }

  idOf(text: string): SymbolId {
    return this.#ids.get(text) ?? this.#add(text);
  }

  find(text: string): SymbolId | undefined {
    return this.#ids.get(text);
  }

  #add(text: string): SymbolId {
    if (this.texts.length > MAX_SYMBOLS) throw new InputError(`more than ${MAX_SYMBOLS} distinct names and ids`);
    // V8 keeps one copy of a property key, so that folds compare it with their literals by address.
    const [unique] = Object.keys({ __proto__: null, [text]: 0 });
    this.#ids.set(unique, this.texts.length);
    return this.texts.push(unique) - 1;
  }
}

let derivations = 0;

/** What follows from a symbol, worked out once for each. In a fold, that beats looking its text up for every record. */
export class BySymbol<Value> {
  readonly #position = derivations++;
  readonly #derive: (text: string, symbols: Symbols) => Value;

  constructor(derive: (text: string, symbols: Symbols) => Value) {
    this.#derive = derive;
  }

  of(id: SymbolId, symbols: Symbols): Value {
    return (symbols.derived[this.#position]?.[id] as Value | undefined) ?? this.#add(id, symbols);
  }

  #add(id: SymbolId, symbols: Symbols): Value {
    const value = this.#derive(symbols.texts[id], symbols);
    symbols.derived[this.#position] ??= [];
    symbols.derived[this.#position][id] = value;
    return value;
  }
}
