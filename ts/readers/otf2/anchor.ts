/** An anchor file has this after two bytes on its layout. */
export function isAnchor(head: Buffer): boolean {
  return head.toString("latin1", 2, 7) === "OTF2\0";
}
