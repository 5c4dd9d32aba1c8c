/** What a table needs of a handle. */
interface Entry {
  readonly index: number;
  readonly generation: number;
  readonly id: string;
  readonly name: string | undefined;
  born: number;
}

/** The handles of one class, by index. Those just removed linger, because exits still name them. */
export class Table<H extends Entry> {
  live: (H | undefined)[] = [];
  count = 0;
  private steps = 0;
  /** Removed since the last step, and there during it. So no two share an index, and the map cannot grow unbounded. */
  private leaving = new Map<number, H>();
  /** Removed before the last step, whose exits name them. */
  private left = new Map<number, H>();

  add(handle: H): H {
    while (this.live.length < handle.index) this.live.push(undefined);
    this.live[handle.index] = handle;
    handle.born = this.steps;
    this.count++;
    return handle;
  }

  remove(handle: H): void {
    this.live[handle.index] = undefined;
    this.count--;
    if (handle.born < this.steps) this.leaving.set(handle.index, handle);
  }

  step(): void {
    this.steps++;
    if (this.left.size > 0) this.left.clear();
    const emptied = this.left;
    this.left = this.leaving;
    this.leaving = emptied;
  }

  /** One more than the highest index in use. */
  span(): number {
    while (this.live.length > 0 && !this.live[this.live.length - 1]) this.live.pop();
    return this.live.length;
  }

  find(index: number, generation: number): H | undefined {
    let handle = this.live[index];
    if (handle?.generation !== generation) handle = this.leaving.get(index);
    if (handle?.generation !== generation) handle = this.left.get(index);
    return handle?.generation === generation ? handle : undefined;
  }

  /** The living handle with an index or an id, or else the first with that name. */
  lookUp(key: number | string): H | null {
    if (typeof key === "number") return this.live[key] ?? null;
    const atIndex = this.live[Number.parseInt(key, 10)];
    return atIndex?.id === key ? atIndex : (this.live.find((handle) => handle?.name === key) ?? null);
  }

  living(): H[] {
    return this.live.filter((handle) => handle !== undefined);
  }

  departed(): H[] {
    return [...this.leaving.values(), ...this.left.values()];
  }

  copy(): Table<H> {
    const copy = this.emptied();
    copy.live = this.live.slice();
    copy.count = this.count;
    return copy;
  }

  /** A table with the same departed handles and no living ones. */
  emptied(): Table<H> {
    const table = new Table<H>();
    table.leaving = new Map(this.leaving);
    table.left = new Map(this.left);
    return table;
  }
}
