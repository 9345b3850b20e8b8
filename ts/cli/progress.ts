import type { WriteStream } from "node:tty";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const MAX_BAR = 30;
const ERASE_LINE = "\r\x1b[K";

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** Shows how much has been read, on a terminal only, and only once the work has proved long. */
export class ProgressBar {
  private nextDraw: number;
  private isShown = false;

  constructor(
    private readonly stream: Pick<WriteStream, "isTTY" | "columns" | "write">,
    private readonly now = Date.now,
  ) {
    this.nextDraw = stream.isTTY && process.env.TERM !== "dumb" ? now() + QUIET_MS : Infinity;
  }

  update = (done: number, total: number): void => {
    // The last bytes are always drawn, as the rules may then take a while.
    if (this.now() < this.nextDraw && !(this.isShown && done >= total)) return;
    this.nextDraw = this.now() + REDRAW_MS;
    this.isShown = true;
    const share = done < total ? done / total : 1;
    const label = share < 1 ? `${megabytes(done)} of ${megabytes(total)} MB` : "checking";
    const text = `${String(Math.floor(share * 100)).padStart(3)}%  ${label}`;
    const room = (this.stream.columns || 80) - 1;
    const width = Math.max(0, Math.min(MAX_BAR, room - text.length - 3));
    const bar = "#".repeat(Math.floor(share * width)).padEnd(width, "-");
    this.stream.write(ERASE_LINE + `[${bar}] ${text}`.slice(0, room));
  };

  erase = (): void => {
    if (this.isShown) this.stream.write(ERASE_LINE);
  };
}
