import { type Int, subtract } from "../../model/int.js";
import { BEGIN, END, type TraceEvent } from "./event.js";
import type { Sequence } from "./state.js";

/** Four bytes an item, where an array takes eight. */
class IntList {
  private items = new Int32Array(8);
  private length = 0;

  push(item: number): void {
    if (this.length === this.items.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.length++] = item;
  }

  get all(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}

/** A stable merge sort. The built-in one copies its items to the heap, at four times their size. */
function sortedIndices(length: number, isInOrder: (a: number, b: number) => boolean): Int32Array {
  const order = new Int32Array(length).map((_, index) => index);
  const left = new Int32Array((length + 1) >>> 1);
  const sort = (from: number, to: number) => {
    if (to - from < 2) return;
    const middle = (from + to) >>> 1;
    sort(from, middle);
    sort(middle, to);
    if (isInOrder(order[middle - 1]!, order[middle]!)) return;
    for (let index = from; index < middle; index++) left[index - from] = order[index]!;
    for (let a = 0, b = middle, next = from; next < b; next++)
      order[next] = b === to || isInOrder(left[a]!, order[b]!) ? left[a++]! : order[b++]!;
  };
  sort(0, length);
  return order;
}

/** The begins and ends on one track. An edge is the row of a begin or an instant, or `~index` of an end. */
export class TrackEdges {
  private readonly edges = new IntList();
  private isInOrder = true;
  private latest: Int = 0;
  /** For each end, the begin that its own thread had written last and not yet ended. */
  private readonly writtenBegins = new IntList();
  private readonly openByWriter = new Map<Sequence | undefined, number[]>();
  private writersPairUp = true;

  add(edge: number, { type, timestamp, sequence }: TraceEvent): void {
    this.edges.push(edge);
    if (timestamp < this.latest) this.isInOrder = false;
    this.latest = timestamp;
    const open = this.openByWriter.get(sequence) ?? this.openByWriter.set(sequence, []).get(sequence)!;
    if (type === BEGIN) open.push(edge);
    else if (type === END && open.length > 0) this.writtenBegins.push(open.pop()!);
    else if (type === END) this.writersPairUp = false;
  }

  /** Edges of one time keep the order of the file. */
  inTimeOrder(timeOf: (edge: number) => Int): Int32Array {
    const edges = this.edges.all;
    if (this.isInOrder) return edges;
    // Times since 1970 are beyond doubles, but the distances between them are not.
    const keys = new Float64Array(edges.length);
    for (let index = 0; index < edges.length; index++)
      keys[index] = Number(subtract(timeOf(edges[index]!), this.latest));
    const order = sortedIndices(edges.length, (a, b) =>
      keys[a] === keys[b] && !Number.isSafeInteger(keys[a])
        ? timeOf(edges[a]!) <= timeOf(edges[b]!)
        : keys[a]! <= keys[b]!,
    );
    for (let index = 0; index < order.length; index++) order[index] = edges[order[index]!]!;
    return order;
  }

  /** The pairs that the writers meant, if the order of the file shows them and is not that of time. */
  eachWrittenPair(visit: (begin: number, end: number) => void): void {
    if (this.isInOrder || !this.writersPairUp) return;
    const begins = this.writtenBegins.all;
    let next = 0;
    for (const edge of this.edges.all) if (edge < 0) visit(begins[next++]!, edge);
  }
}
