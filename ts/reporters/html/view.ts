/** What the reader has chosen. It is kept in the address, so that a reload, Back and a link all show the same. */
export interface View {
  search: string;
  severity: string;
  aspect: string;
  family: string;
  /** The ids of a scope and of an entry. */
  run: string;
  finding: string;
}

export const WHOLE_REPORT: View = { search: "", severity: "", aspect: "", family: "", run: "", finding: "" };

/** The changes that one gesture makes in a row, such as typing a word, are one step for Back. */
export type Go = (change: Partial<View>, gesture?: string) => void;

function viewInAddress(): View {
  return { ...WHOLE_REPORT, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

function addressOf(view: View): string {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

export class Navigation {
  private view = WHOLE_REPORT;
  private lastGesture: string | undefined;

  constructor(private readonly show: (view: View) => void) {
    addEventListener("popstate", () => this.followAddress());
  }

  followAddress(): void {
    this.view = viewInAddress();
    this.lastGesture = undefined;
    this.show(this.view);
  }

  readonly go: Go = (change, gesture) => {
    const before = addressOf(this.view);
    this.view = { ...this.view, ...change };
    const address = addressOf(this.view);
    if (address === before) return;
    this.show(this.view);
    history[gesture && gesture === this.lastGesture ? "replaceState" : "pushState"](null, "", address);
    this.lastGesture = gesture;
  };
}
