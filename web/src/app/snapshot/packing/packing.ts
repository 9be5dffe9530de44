// A range coder whose digits are ASCII. Base64 would be a sixth larger.

import { CERTAIN, predict } from "./predictor.ts";

/** HTML rewrites the first two, the third drives terminals, and the last could end the script element. */
const UNSAFE = "\0\r\u001B<";
const DIGITS = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).filter((char) => !UNSAFE.includes(char));
const BASE = DIGITS.length;
const PRECISION = 6;
const NARROWEST = BASE ** (PRECISION - 1);

/** The length in bytes, a space, and the digits. */
export function pack(text: string): string {
  const bytes = new TextEncoder().encode(text);
  const digits: number[] = Array(PRECISION).fill(0);
  let range = NARROWEST * BASE;
  predict(bytes, (odds, index, shift) => {
    const bit = (bytes[index]! >> shift) & 1;
    const split = Math.floor(range / CERTAIN) * odds;
    for (let carry = bit ? 0 : split, at = digits.length - 1; carry > 0; at--) {
      carry += digits[at]!;
      digits[at] = carry % BASE;
      carry = Math.floor(carry / BASE);
    }
    for (range = bit ? split : range - split; range < NARROWEST; range *= BASE) digits.push(0);
    return bit;
  });
  return `${bytes.length} ${digits.map((digit) => DIGITS[digit]).join("")}`;
}

export function unpack(packed: string): string {
  const bytes = new Uint8Array(Number.parseInt(packed));
  let at = packed.indexOf(" ") + 1;
  let [range, value] = [1, 0];
  const readDigit = () => {
    value = value * BASE + DIGITS.indexOf(packed[at++]!);
    range *= BASE;
  };
  for (let count = 0; count < PRECISION; count++) readDigit();
  predict(bytes, (odds) => {
    // oxlint-disable-next-line no-unmodified-loop-condition -- reading a digit widens the range
    while (range < NARROWEST) readDigit();
    const split = Math.floor(range / CERTAIN) * odds;
    const bit = value < split ? 1 : 0;
    if (!bit) value -= split;
    range = bit ? split : range - split;
    return bit;
  });
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
