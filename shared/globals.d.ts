// The few globals that Node and browsers both have. Everything else is out of reach of shared code on purpose.
declare class TextDecoder {
  decode(bytes: Uint8Array): string;
}
declare class TextEncoder {
  encode(text: string): Uint8Array<ArrayBuffer>;
}
declare function structuredClone<Value>(value: Value): Value;
