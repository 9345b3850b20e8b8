/** A place in a file: a JSON pointer, a line (from 1), a byte offset, or a row id of a database table. */
export interface Location {
  file: string;
  pointer?: string;
  line?: number;
  /** In a gzipped file, counted in the uncompressed bytes. */
  offset?: number;
  table?: string;
  row?: number;
}

export type Place = Omit<Location, "file">;

export function describePlace({ pointer, line, offset, table, row }: Place): string {
  if (pointer !== undefined) return pointer;
  if (line !== undefined) return `line ${line}`;
  if (table !== undefined) return row === undefined ? `table ${table}` : `table ${table}, row ${row}`;
  return offset === undefined ? "" : `byte ${offset}`;
}

export function describeLocation(location: Location): string {
  const place = describePlace(location);
  return place ? `${location.file}, ${place}` : location.file;
}

/** A key as one step of a JSON pointer. */
export function pointerStep(key: string): string {
  return key.replaceAll("~", "~0").replaceAll("/", "~1");
}
