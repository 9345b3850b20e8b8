import type { TableData } from "../../model/table.js";
import { Environment } from "../environment.js";
import { withJson } from "../json/stream.js";
import type { Reading } from "../reader.js";

/** Of the settings and the machine that rocprof-sys describes, only the variables of its environment are kept. */
export function readMetadata(reading: Reading): Promise<TableData[][]> {
  return withJson(reading, async (json) => {
    const environment = new Environment();
    await json.members((root) =>
      json.members((part) =>
        json.members((key) =>
          /^(environment|settings)$/.test(key)
            ? environment.read(json, key, `/${root}/${part}/${key}`)
            : json.skip(),
        ),
      ),
    );
    return [environment.finish()];
  });
}
