import { prefixBefore, type Reader, withoutExtension } from "../reader.js";

const PERIODS_SUFFIX = "collection_periods.log";

/** The user names the summary, so it is known by its first title and its prefix by the last underscore. */
export const summaryReader: Reader = {
  claim({ baseName, named, head }) {
    const mayBe = named || /\.txt$/i.test(baseName);
    if (!mayBe || !/^\W*ROCPROFV3 [A-Z_ +]*SUMMARY:/.test(head().toString("latin1", 0, 1024)))
      return undefined;
    const stem = withoutExtension(baseName);
    return prefixBefore(stem, "summary") ?? stem.replace(/_[^_]*$/, "");
  },
  claimByName: ({ baseName }) => prefixBefore(baseName, "summary.txt"),
  read: async (reading) => (await import("./summary.js")).readSummary(reading),
};

export const periodsReader: Reader = {
  claim({ baseName, named, head }) {
    const prefix = prefixBefore(baseName, PERIODS_SUFFIX);
    if (prefix !== undefined || !named) return prefix;
    return /^\W{0,3}--\s+delay:\d+:\d+/.test(head().toString("latin1", 0, 128))
      ? withoutExtension(baseName)
      : undefined;
  },
  read: async (reading) => (await import("./periods.js")).readPeriods(reading),
};

const ROCPD_TITLE = /_SUMMARY(_BY_RANK)?:[^\r\n]{0,9}[\r\n]+[^\r\n]*\(nsec\)/i;

/** What `rocpd summary` prints, saved under any name. Its remarks may come first. */
export const rocpdSummaryReader: Reader = {
  claim({ baseName, named, head }) {
    const mayBe = named || /\.(txt|log|out)$/i.test(baseName);
    return mayBe && ROCPD_TITLE.test(head().toString("latin1")) ? withoutExtension(baseName) : undefined;
  },
  isCompanion: () => true,
  read: async (reading) => (await import("./rocpd-summary.js")).readRocpdSummary(reading),
};
