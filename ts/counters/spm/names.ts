export const DESCRIPTOR_NAME = "spm_header.bin";

/** The XCC of a buffer file, by its name. */
export function xccOf(name: string): number | undefined {
  const digits = /^spm_buffer_(\d{1,9})\.bin$/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
