import * as z from "zod/mini";
import { formatTestResult, openSpec, type Spec, type SpecDefinition } from "../harness/index.js";
import { refuseUnbuilt } from "../harness/spec.js";
import { method } from "./rpc.js";

/** Each request describes its spec in full, so that a new child can take over from one that died. */
const Description = z.object({
  id: z.number(),
  source: z.custom<string | SpecDefinition>(),
  outputDir: z.nullable(z.string()),
});

const open = new Map<number, Spec>();

async function specOf({ id, source, outputDir }: z.infer<typeof Description>): Promise<Spec> {
  if (!open.has(id)) {
    open.set(id, await openSpec(source, { outputDir: outputDir ?? undefined }));
  }
  return open.get(id)!;
}

export const specMethods = {
  openSpec: method({ spec: Description }, async ({ spec }) => {
    const { tests } = await specOf(spec);
    refuseUnbuilt(tests);
    return tests.map(({ name, labels, dependsOn, skip }) => ({ name, labels, dependsOn, skip }));
  }),

  runTest: method({ spec: Description, name: z.string() }, async ({ spec, name }) => {
    const result = await (await specOf(spec)).run(name);
    return { ...result, text: formatTestResult(result) };
  }),

  closeSpec: method({ spec: Description }, async ({ spec }) => {
    await open.get(spec.id)?.close();
    open.delete(spec.id);
  }),
};
