export interface Range {
  offset: number;
  count: number;
}

/** Reads the ranges and texts that Smelt's formats are made of. Anything out of bounds throws. */
export class Reader {
  readonly view: DataView;

  constructor(
    private readonly file: ArrayBuffer,
    magic: string,
  ) {
    this.view = new DataView(file);
    if (new TextDecoder().decode(this.bytes({ offset: 0, count: 4 })) !== magic || this.u32(4) !== 1)
      throw new Error("This product is not in a format that the browser reads");
  }

  u16 = (at: number) => this.view.getUint16(at, true);
  u32 = (at: number) => this.view.getUint32(at, true);
  i32 = (at: number) => this.view.getInt32(at, true);
  f32 = (at: number) => this.view.getFloat32(at, true);
  range = (at: number): Range => ({ offset: this.u32(at), count: this.u32(at + 4) });
  bytes = ({ offset, count }: Range) => new Uint8Array(this.file, offset, count);
  text = (at: number) => new TextDecoder().decode(this.bytes(this.range(at)));
  floats = (at: number, length: number) => Array.from({ length }, (_, index) => this.f32(at + 4 * index));

  /** The items of the range that is stored at `at`. */
  items<T>(at: number, size: number, read: (at: number) => T): T[] {
    const { offset, count } = this.range(at);
    if (offset + count * size > this.file.byteLength) throw new Error("This product is cut short");
    return Array.from({ length: count }, (_, index) => read(offset + index * size));
  }
}
