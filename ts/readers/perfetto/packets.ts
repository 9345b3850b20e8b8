import type { Int } from "../../model/int.js";
import { TextPool } from "../../model/text-pool.js";
import { zlib } from "../../support/head.js";
import { MAX_ITEM_BYTES, MAX_SEQUENCES } from "../../support/limits.js";
import { list } from "../../support/wording.js";
import { type ByteWindow, limitExpansion, PADDING } from "../byte-window.js";
import { DamagedFile, type Reading, tooMany } from "../reader.js";
import { TraceEvent } from "./event.js";
import { BYTES, MalformedPacket, PastLimit, ProtoCursor, tag, VARINT } from "./proto.js";
import { Sequence, type Track, Tracks } from "./state.js";

export interface TraceHandler {
  event(event: TraceEvent): void;
  track(track: Track, offset: number): void;
  /** A trace's configuration: its start. Traces are merged by joining their files, so there may be several. */
  config(): void;
  /** Whether the trace so far is rocprofv3's. */
  isRocprofv3?(): boolean;
}

const PACKET = tag(1, BYTES);

const FIELD = {
  clocks: tag(6, BYTES),
  timestamp: tag(8, VARINT),
  sequence: tag(10, VARINT),
  event: tag(11, BYTES),
  interned: tag(12, BYTES),
  flags: tag(13, VARINT),
  config: tag(33, BYTES),
  stats: tag(35, BYTES),
  previousDropped: tag(42, VARINT),
  compressed: tag(50, BYTES),
  service: tag(69, BYTES),
  clock: tag(58, VARINT),
  defaults: tag(59, BYTES),
  track: tag(60, BYTES),
};

const STATE_CLEARED = 1;

/** The tracing service's notices that it began to record, and that it has handed its buffers over. */
const SERVICE = { started: tag(2, VARINT), buffersRead: tag(4, VARINT) };

const LOSS_COUNTS = { 18: "chunks_discarded", 3: "chunks_overwritten", 19: "trace_writer_packet_loss" };

/** Turns the packets of a trace into calls of a handler. */
export class PacketDecoder {
  private readonly event = new TraceEvent();
  private readonly texts = new TextPool();
  private readonly tracks = new Tracks();
  private readonly sequences = new Map<number, Sequence>();
  private readonly started = new Set<number>();
  private sequenceId = -1;
  private sequence = new Sequence(this.texts);
  /** Of the packet being decoded. */
  private offset = 0;
  private isInflating = false;
  private inflatedBytes = 0;
  private storedBytes = 0;
  /** Whether Perfetto's service wrote the trace, and what of its ending has come. */
  private isFromService = false;
  private ending: "none" | "notice" | "statistics" = "none";

  constructor(
    private readonly handler: TraceHandler,
    private readonly reading: Reading,
  ) {
    if (reading.options.domains.includes("flows")) this.event.flows = [];
  }

  async decodeAll(window: ByteWindow): Promise<void> {
    this.storedBytes = window.storedBytes;
    try {
      for (;;) {
        const consumed = this.decodePackets(
          new ProtoCursor(window.bytes, window.view),
          window.end,
          window.base,
        );
        if (window.finished && consumed === window.end) return this.endTrace(window.base + consumed);
        if (window.finished) {
          throw new DamagedFile("truncated: the trace ends in the middle of a packet", {
            offset: window.base + consumed,
          });
        }
        await window.slide(consumed);
      }
    } catch (error) {
      if (error instanceof PastLimit) throw tooMany(error.limit, error.message, { offset: this.offset });
      if (!(error instanceof MalformedPacket)) throw error;
      throw new DamagedFile(`malformed trace: ${error.message}`, { offset: this.offset });
    }
  }

  /** Decodes the whole packets before `limit`, and returns where they end. */
  private decodePackets(cursor: ProtoCursor, limit: number, base: number): number {
    for (let start = cursor.pos; start < limit; start = cursor.pos) {
      if (!this.isInflating) this.offset = base + start;
      const key = cursor.bytes[cursor.pos++];
      if (key === 0 && (cursor.bytes[cursor.pos] === PACKET || cursor.pos === limit)) {
        this.reading.problems.add("stray-byte", "a zero byte stands between two packets; it was skipped", {
          offset: this.offset,
        });
        continue;
      }
      if (key !== PACKET) throw new MalformedPacket(`expected a packet, found byte 0x${key!.toString(16)}`);
      const length = cursor.varint();
      if (length < 0 || length > MAX_ITEM_BYTES || cursor.high !== 0) {
        throw new MalformedPacket(
          `a packet claims ${cursor.unsigned()} bytes, above the limit of ${MAX_ITEM_BYTES}`,
        );
      }
      const end = cursor.pos + length;
      if (end > limit) return start;
      this.decodePacket(cursor, end);
      cursor.pos = end;
    }
    return limit;
  }

  private decodePacket(cursor: ProtoCursor, end: number): void {
    const start = cursor.pos;
    let timestamp: Int | undefined;
    let clock = -1;
    let sequenceId = 0;
    let flags = 0;
    let eventStart = 0;
    let eventEnd = 0;
    let isPlain = true;
    while (cursor.pos < end) {
      const key = cursor.key();
      if (key === FIELD.event) {
        eventEnd = cursor.fieldEnd(end);
        eventStart = cursor.pos;
        cursor.pos = eventEnd;
      } else if ((key & 7) !== VARINT || key < 8) {
        isPlain = false;
        cursor.skip(key, end);
      } else {
        const value = cursor.varint();
        if (key === FIELD.timestamp) timestamp = cursor.unsigned();
        else if (key === FIELD.clock) clock = value;
        else if (key === FIELD.sequence) sequenceId = value;
        else if (key === FIELD.flags) flags = value;
        else if (key === FIELD.previousDropped) isPlain = false;
      }
    }
    cursor.close(end);
    const isFirst = sequenceId !== this.sequenceId && this.switchSequence(sequenceId);
    const { sequence, event } = this;
    if (flags & STATE_CLEARED) sequence.reset();
    // What a packet defines holds for its own event, wherever the fields stand.
    if (!isPlain) this.decodeDefinitions(cursor, start, end, isFirst || (flags & STATE_CLEARED) !== 0);
    event.timestamp =
      timestamp === undefined
        ? 0
        : sequence.resolveTime(timestamp, clock < 0 ? sequence.defaultClock : clock);
    if (eventEnd === 0) return;
    // The notice also follows each flush of a trace that is still being recorded.
    if (this.ending === "notice") this.ending = "none";
    cursor.pos = eventStart;
    event.offset = this.offset;
    event.decode(cursor, eventEnd, sequence, this.tracks);
    this.handler.event(event);
  }

  /** The ranks of a merged trace number their sequences alike, so each starts them afresh. */
  private startTrace(): void {
    this.endTrace(this.offset);
    this.started.clear();
    this.sequenceId = -1;
    this.handler.config();
  }

  /** A trace that is cut between two packets is well formed, and lacks only what the service writes last. */
  private endTrace(offset: number): void {
    // Omnitrace's traces end with the notice, and have no statistics.
    const isWhole =
      this.ending === "statistics" || (this.ending === "notice" && !this.handler.isRocprofv3?.());
    if (this.isFromService && !isWhole) {
      const message =
        "truncated: the trace ends without its closing statistics, so its last records may be lost; the profiler was killed, or the disk was full";
      this.reading.problems.add("data-loss", message, { offset });
    }
    this.isFromService = false;
    this.ending = "none";
  }

  private readServiceEvent(cursor: ProtoCursor, limit: number): void {
    cursor.message(limit, (key) => {
      if (key === SERVICE.started) this.isFromService = true;
      if (key === SERVICE.buffersRead && this.ending === "none") this.ending = "notice";
      return false;
    });
  }

  /** Says whether the sequence is new. */
  private switchSequence(id: number): boolean {
    const known = this.sequences.get(id);
    this.sequenceId = id;
    this.sequence = known ?? new Sequence(this.texts);
    if (this.sequences.set(id, this.sequence).size > MAX_SEQUENCES)
      throw new PastLimit(MAX_SEQUENCES, "packet sequences");
    const isNew = !this.started.has(id);
    this.started.add(id);
    return isNew;
  }

  private decodeDefinitions(cursor: ProtoCursor, start: number, end: number, startsSequence: boolean): void {
    const { sequence } = this;
    for (cursor.pos = start; cursor.pos < end; ) {
      const key = cursor.varint();
      if (key === FIELD.interned) sequence.readInterned(cursor, end);
      else if (key === FIELD.defaults) sequence.readDefaults(cursor, end, this.tracks);
      else if (key === FIELD.clocks) sequence.readClocks(cursor, end);
      else if (key === FIELD.track) this.handler.track(this.tracks.describe(cursor, end), this.offset);
      else if (key === FIELD.stats) this.readStats(cursor, end);
      else if (key === FIELD.service) this.readServiceEvent(cursor, end);
      else if (key === FIELD.compressed) this.inflate(cursor, end);
      else cursor.skip(key, end);
      if (key === FIELD.config) this.startTrace();
      if (key === FIELD.previousDropped && cursor.low !== 0 && !startsSequence)
        this.noteLoss("packets were dropped before this one");
    }
  }

  private readStats(cursor: ProtoCursor, limit: number): void {
    this.ending = "statistics";
    cursor.message(limit, (key, end) => {
      if (key !== tag(1, BYTES)) return false;
      const stats = cursor.flatMessage(end);
      const losses = Object.entries(LOSS_COUNTS).flatMap(([field, name]) =>
        stats[Number(field)] ? [`${name} ${stats[Number(field)]}`] : [],
      );
      if (losses.length > 0) this.noteLoss(`the trace's own statistics say ${list(losses)}`);
      return true;
    });
  }

  private noteLoss(evidence: string): void {
    const remedy = "raise --perfetto-buffer-size (for rocprof-sys, ROCPROFSYS_PERFETTO_BUFFER_SIZE_KB)";
    this.reading.problems.add("data-loss", `data was lost: ${evidence}; ${remedy}`, { offset: this.offset });
  }

  private inflate(cursor: ProtoCursor, limit: number): void {
    const end = cursor.fieldEnd(limit);
    if (this.isInflating) throw new MalformedPacket("compressed packets are nested");
    let inflated: Buffer;
    try {
      inflated = zlib().inflateSync(cursor.bytes.subarray(cursor.pos, end), {
        maxOutputLength: MAX_ITEM_BYTES,
      });
    } catch {
      throw new MalformedPacket(`compressed packets are damaged, or expand beyond ${MAX_ITEM_BYTES} bytes`);
    }
    this.inflatedBytes += inflated.length;
    // In a gzipped trace the two expansions multiply, so the size on the disk counts too.
    limitExpansion(
      this.inflatedBytes,
      Math.min(this.storedBytes, this.offset + end - cursor.pos),
      this.offset,
    );
    const bytes = Buffer.concat([inflated], inflated.length + PADDING);
    const inner = new ProtoCursor(bytes, new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    this.isInflating = true;
    if (this.decodePackets(inner, inflated.length, 0) < inflated.length)
      throw new MalformedPacket("a compressed packet is cut off");
    this.isInflating = false;
    cursor.pos = end;
  }
}
