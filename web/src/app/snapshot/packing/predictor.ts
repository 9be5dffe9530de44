// The page's code is packed by context mixing, as in lpaq. Gzip, the only format that every browser
// can unpack, leaves it a third larger, which is more than a snapshot may weigh.

const TABLE_BITS = 23;
const CONTEXTS = 8;
/** Each context gives an opinion, and so does the last place where the same bytes came before. */
const INPUTS = CONTEXTS + 1;
const SLOWEST_ADAPTATION = 7;
const MATCH_LENGTHS = 16;
const UNSEEN = 0x8000;

/** Probabilities are whole numbers below this. */
export const CERTAIN = 65_536;

// Only + - * / and sqrt are exact in every engine, and packing and unpacking must agree to the bit.
function exp(x: number): number {
  let power = 1 + x / 4096;
  for (let step = 0; step < 12; step++) power *= power;
  return power;
}

function log(x: number): number {
  for (let step = 0; step < 12; step++) x = Math.sqrt(x);
  return (x - 1) * 4096;
}

const mix = (a: number, b: number) => (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + Math.imul(b + 1, 0x297a2d39)) | 0;

/** Finds a context's 15 counters, which follow its checksum. A new context takes the less used of two places. */
function claimBucket(counters: Uint16Array, hash: number): number {
  const first = (hash >>> (36 - TABLE_BITS)) << 4;
  const [second, checksum] = [first ^ 16, hash & 0xffff];
  if (counters[first] === checksum) return first;
  if (counters[second] === checksum) return second;
  const bucket = (counters[first + 1]! & 15) <= (counters[second + 1]! & 15) ? first : second;
  counters.fill(UNSEEN, bucket, bucket + 16)[bucket] = checksum;
  return bucket;
}

/** Walks `bytes` bit by bit. `code` gets the odds of a 1 and the bit's place, and returns the bit, which is written back. */
export function predict(bytes: Uint8Array, code: (odds: number, index: number, shift: number) => number): void {
  const stretch = Float32Array.from({ length: 4096 }, (_, p) => log((p + 0.5) / (4095.5 - p)));
  /** A probability in the top 12 bits, and how often it was seen in the rest. */
  const counters = new Uint16Array(1 << TABLE_BITS).fill(UNSEEN);
  const weights = new Float32Array((3 << CONTEXTS) * INPUTS).fill(0.25);
  const inputs = new Float32Array(INPUTS);
  const [hashes, buckets] = [new Int32Array(CONTEXTS), new Int32Array(CONTEXTS)];
  const lastSeen = new Int32Array(1 << 18);
  let [recent, older, word, lastWord, shape, match, matched] = [0, 0, 0, 0, 0, 0, 0];

  for (let index = 0; index < bytes.length; index++) {
    // The last few bytes, the last words, and the last punctuation.
    hashes.set([recent & 0xff, recent & 0xffff, recent & 0xffffff, 0, mix(recent, older)]);
    hashes.set([word, mix(word, lastWord), mix(shape, word ? 1 : 0)], 5);
    let [byte, nibble] = [1, 1];
    for (let shift = 7; shift >= 0; shift--) {
      // Half a byte's counters lie side by side, which spares the cache.
      if (shift % 4 === 3) {
        nibble = 1;
        for (let at = 0; at < CONTEXTS; at++) buckets[at] = claimBucket(counters, mix(mix(mix(hashes[at]!, at), byte), 0));
      }
      let known = 0;
      for (let at = 0; at < CONTEXTS; at++) {
        const counter = counters[buckets[at]! + nibble]!;
        if (counter & 15) known |= 1 << at;
        inputs[at] = stretch[counter >> 4]!;
      }
      const expected = matched > 0 && (bytes[match]! | 256) >> (shift + 1) === byte ? bytes[match]! : -1;
      inputs[INPUTS - 1] = expected < 0 ? 0 : (((expected >> shift) & 1) - 0.5) * Math.min(matched, MATCH_LENGTHS) * 0.4;

      const set = (known * 3 + (expected < 0 ? 0 : matched < 8 ? 1 : 2)) * INPUTS;
      let sum = 0;
      for (let at = 0; at < INPUTS; at++) sum += inputs[at]! * weights[set + at]!;
      const chance = 1 / (1 + exp(-Math.max(-11, Math.min(11, sum))));
      const bit = code(Math.floor(chance * (CERTAIN - 2)) + 1, index, shift);

      // It learns fast at first, then settles.
      const error = (bit - chance) * (0.002 + 200 / (index + 12_000));
      for (let at = 0; at < INPUTS; at++) weights[set + at]! += inputs[at]! * error;
      for (let at = 0; at < CONTEXTS; at++) {
        const slot = buckets[at]! + nibble;
        const [was, seen] = [counters[slot]! >> 4, counters[slot]! & 15];
        counters[slot] = ((was + (bit * 4095 - was) / (seen + 1.3)) << 4) | Math.min(seen + 1, SLOWEST_ADAPTATION);
      }
      byte = byte * 2 + bit;
      nibble = nibble * 2 + bit;
    }

    bytes[index] = byte &= 0xff;
    older = recent >>> 24;
    recent = (recent << 8) | byte;
    if ((byte | 32) > 96 && (byte | 32) < 123) word = mix(word, byte);
    else {
      shape = (shape << 8) | byte;
      lastWord = word || lastWord;
      word = 0;
    }
    const seenAt = mix(recent, 0) >>> 14;
    if (matched > 0 && bytes[match++] === byte) matched++;
    else matched = Math.sign((match = lastSeen[seenAt]!));
    lastSeen[seenAt] = index + 1;
  }
}
