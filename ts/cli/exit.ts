export const EXIT = { ok: 0, faultFound: 1, nothingChecked: 2 } as const;
