// Reads the container of every data file: columns of bytes, each after its length.

const MORE = 128;

/** Hands out the columns of one file in order. */
export class Columns {
  #data: Uint8Array;
  #at = 0;

  constructor(data: Uint8Array) {
    this.#data = data;
  }

  #varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= MORE) {
      const byte = this.#data[this.#at++] ?? 0;
      value += (byte % MORE) * scale;
      if (byte < MORE) return value;
    }
  }

  bytes(): Uint8Array {
    const length = this.#varint();
    this.#at += length;
    return this.#data.subarray(this.#at - length, this.#at);
  }

  /** A column of numbers, as a function that gives the next one. */
  stream(): () => number {
    const column = new Columns(this.bytes());
    return () => column.#varint();
  }

  numbers(): number[] {
    const end = this.#varint() + this.#at;
    const values = [];
    while (this.#at < end) values.push(this.#varint());
    return values;
  }

  text(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes());
  }

  json<T>(): T {
    return JSON.parse(this.text());
  }
}
