import * as z from "zod/mini";
import { plain } from "../reporters/plain.js";
import { isExpected, messageOf, UsageError } from "../support/errors.js";
import { describeMistake, type Mistake, validate } from "../support/mistake.js";

export type Method = (params: unknown, showProgress: () => void) => Promise<unknown>;

const ERROR_CODES = { usage: -32602, internal: -32603 } as const;

const Request = z.object({
  id: z.number(),
  method: z.string(),
  params: z.unknown(),
  /** Python's, which may have changed since this process started. */
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});

/** JSON has no exact form for these, so both sides write `{"$int": digits}` and `{"$float": name}`. */
function tag(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return { $int: String(value) };
  return typeof value === "number" && !Number.isFinite(value) ? { $float: String(value) } : value;
}

function untag(_key: string, value: unknown): unknown {
  const { $int, $float } = (value ?? {}) as { $int?: string; $float?: string };
  if ($int !== undefined) return BigInt($int);
  return $float === undefined ? value : Number($float);
}

export function encode(value: unknown): string {
  return JSON.stringify(value, tag);
}

export function method<Shape extends z.core.$ZodShape>(
  shape: Shape,
  handle: (params: z.infer<z.ZodMiniObject<Shape>>, showProgress: () => void) => unknown,
): Method {
  const schema = z.object(shape);
  const refuse = (mistake: Mistake) => new UsageError(describeMistake(mistake));
  return async (params, showProgress) => handle(validate(schema, params, refuse), showProgress);
}

function adopt({ cwd, env }: z.infer<typeof Request>): void {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) if (!Object.hasOwn(env, name)) delete process.env[name];
  Object.assign(process.env, env);
}

/** The JSON-RPC reply to one request. What would make the command exit with 2 is a usage error. */
export async function answer(
  line: string,
  findMethod: (name: string) => Promise<Method>,
  showProgress: () => void,
): Promise<string> {
  const request = Request.parse(JSON.parse(line, untag));
  const envelope = { jsonrpc: "2.0", id: request.id };
  try {
    adopt(request);
    const result = await (await findMethod(request.method))(request.params, showProgress);
    return encode({ ...envelope, result: result ?? null });
  } catch (error) {
    const message = messageOf(error).split("\n").map(plain).join("\n");
    return encode({
      ...envelope,
      error: { code: ERROR_CODES[isExpected(error) ? "usage" : "internal"], message },
    });
  }
}
