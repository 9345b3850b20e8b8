import type { Int } from "../../model/int.js";
import { MAX_ANNOTATIONS } from "../../support/limits.js";
import { BYTES, FIXED64, PastLimit, type ProtoCursor, safeVarintAt, tag, VARINT } from "./proto.js";
import type { Sequence, Track, Tracks } from "./state.js";

export const BEGIN = 1;
export const END = 2;
export const INSTANT = 3;
export const COUNTER = 4;

export type AnnotationValue = Int | string | undefined;

const EVENT = {
  categoryId: tag(3, VARINT),
  categoryIds: tag(3, BYTES),
  annotation: tag(4, BYTES),
  type: tag(9, VARINT),
  nameId: tag(10, VARINT),
  track: tag(11, VARINT),
  category: tag(22, BYTES),
  name: tag(23, BYTES),
  counter: tag(30, VARINT),
  doubleCounter: tag(44, FIXED64),
  flow: tag(47, FIXED64),
  endingFlow: tag(48, FIXED64),
  oldFlow: tag(36, VARINT),
  oldEndingFlow: tag(42, VARINT),
};

const ANNOTATION = {
  nameId: tag(1, VARINT),
  bool: tag(2, VARINT),
  uint: tag(3, VARINT),
  int: tag(4, VARINT),
  double: tag(5, FIXED64),
  string: tag(6, BYTES),
  pointer: tag(7, VARINT),
  name: tag(10, BYTES),
};

/** Older writers pad each length to four bytes. These are the last three of one below 128. */
const LENGTH_PADDING = 0x008080;

/** One track event. The same object is filled again for the next, so a handler copies what it keeps. */
export class TraceEvent {
  type = 0;
  /** Of its packet in the file. */
  offset = 0;
  /** Nanoseconds of the boot-time clock. */
  timestamp: Int = 0;
  track: Track | undefined = undefined;
  sequence: Sequence | undefined = undefined;
  category: string | undefined = undefined;
  name: string | undefined = undefined;
  value = 0;
  hasFlow = false;
  flowLow = 0;
  flowHigh = 0;
  /** Every flow that it is part of. Undefined unless flows were asked for. */
  flows: { id: string; ends: boolean }[] | undefined = undefined;
  /** How many entries of the three arrays below are this event's. */
  annotations = 0;
  readonly names: string[] = [];
  readonly values: AnnotationValue[] = [];
  readonly isDouble: boolean[] = [];
  /** What it refers to that the trace never defined. */
  unresolved: string | undefined = undefined;

  decode(cursor: ProtoCursor, end: number, sequence: Sequence, tracks: Tracks): void {
    this.type = this.annotations = this.value = 0;
    this.category = this.name = this.unresolved = undefined;
    this.sequence = sequence;
    this.track = sequence.defaultTrack;
    this.hasFlow = false;
    if (this.flows) this.flows = [];
    while (cursor.pos < end) {
      if (cursor.bytes[cursor.pos] === EVENT.annotation && this.decodePlainAnnotations(cursor, end, sequence))
        continue;
      const key = cursor.key();
      if ((key & 7) !== VARINT || key < 8) {
        this.decodeLongField(key, cursor, end, sequence);
        continue;
      }
      const value = cursor.varint();
      if (key === EVENT.type) this.type = value;
      else if (key === EVENT.track) this.track = tracks.at(value, cursor.high);
      else if (key === EVENT.categoryId)
        this.category = sequence.categories.get(value) ?? this.lack("category", value);
      else if (key === EVENT.nameId) this.name = sequence.eventNames.get(value) ?? this.lack("name", value);
      else if (key === EVENT.counter) this.value = Number(cursor.signed());
      else if (key === EVENT.oldFlow || key === EVENT.oldEndingFlow)
        this.noteFlow(cursor, key === EVENT.oldEndingFlow);
    }
    cursor.close(end);
  }

  /** Most of a trace is annotations of just an interned name and a safe integer. Says whether it read any. */
  private decodePlainAnnotations(cursor: ProtoCursor, end: number, { annotationNames }: Sequence): boolean {
    const { bytes, view } = cursor;
    const { names, values, isDouble } = this;
    let { pos } = cursor;
    let count = this.annotations;
    for (; pos < end && bytes[pos] === EVENT.annotation && count < MAX_ANNOTATIONS; count++) {
      const length = bytes[pos + 1]! & 0x7f;
      const isPadded = bytes[pos + 1]! >= 0x80;
      if (isPadded && view.getInt32(pos + 1, true) >>> 8 !== LENGTH_PADDING) break;
      const start = pos + (isPadded ? 5 : 2);
      const valueKey = bytes[start + 2];
      if (start + length > end || bytes[start] !== ANNOTATION.nameId || bytes[start + 1]! >= 0x80) break;
      if (valueKey !== ANNOTATION.uint && valueKey !== ANNOTATION.int) break;
      const name = annotationNames.get(bytes[start + 1]!);
      const value = safeVarintAt(view, start + 3, length - 3);
      if (name === undefined || value < 0) break;
      names[count] = name;
      values[count] = value;
      isDouble[count] = false;
      pos = start + length;
    }
    if (count === this.annotations) return false;
    this.annotations = count;
    cursor.pos = pos;
    return true;
  }

  private decodeLongField(key: number, cursor: ProtoCursor, end: number, sequence: Sequence): void {
    if (key === EVENT.annotation) {
      this.decodeAnnotation(cursor, cursor.fieldEnd(end), sequence);
    } else if (key === EVENT.flow) {
      cursor.fixed64();
      this.hasFlow = true;
      this.flowLow = cursor.low;
      this.flowHigh = cursor.high;
      this.noteFlow(cursor, false);
    } else if (key === EVENT.endingFlow) {
      cursor.fixed64();
      this.noteFlow(cursor, true);
    } else if (key === EVENT.doubleCounter) {
      this.value = cursor.double();
    } else if (key === EVENT.name) {
      this.name = cursor.text(end);
    } else if (key === EVENT.category) {
      this.category = cursor.text(end);
    } else if (key === EVENT.categoryIds) {
      const packedEnd = cursor.fieldEnd(end);
      this.category = sequence.categories.get(cursor.varint()) ?? this.lack("category", cursor.low);
      cursor.pos = packedEnd;
    } else {
      cursor.skip(key, end);
    }
  }

  private decodeAnnotation(cursor: ProtoCursor, end: number, sequence: Sequence): void {
    let name: string | undefined;
    let value: AnnotationValue;
    let isDouble = false;
    while (cursor.pos < end) {
      const key = cursor.varint();
      if (key === ANNOTATION.nameId) {
        name = sequence.annotationNames.get(cursor.varint()) ?? this.lack("annotation name", cursor.low);
      } else if (key === ANNOTATION.uint || key === ANNOTATION.pointer || key === ANNOTATION.bool) {
        cursor.varint();
        value = cursor.unsigned();
      } else if (key === ANNOTATION.int) {
        cursor.varint();
        value = cursor.signed();
      } else if (key === ANNOTATION.double) {
        value = cursor.double();
        isDouble = true;
      } else if (key === ANNOTATION.string) {
        value = sequence.shortText(cursor, end);
      } else if (key === ANNOTATION.name) {
        name = sequence.shortText(cursor, end);
      } else {
        cursor.skip(key, end);
      }
    }
    cursor.close(end);
    if (name === undefined) return;
    const index = this.annotations++;
    if (index >= MAX_ANNOTATIONS) throw new PastLimit(MAX_ANNOTATIONS, "annotations of one event");
    this.names[index] = name;
    this.values[index] = value;
    this.isDouble[index] = isDouble;
  }

  private noteFlow({ low, high }: ProtoCursor, ends: boolean): void {
    this.flows?.push({ id: `${high >>> 0}:${low >>> 0}`, ends });
  }

  private lack(what: string, id: number): undefined {
    this.unresolved = `its ${what} is the interned id ${id}, which the trace never defines`;
  }
}
