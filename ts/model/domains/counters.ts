export const recordDomains = {} as const;

export const detailDomains = {} as const;
