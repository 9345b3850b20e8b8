import { type Int, toInt } from "./int.js";

/** The columns of each agent that a record can name. */
export const AGENT_ROLES = [
  { label: "agent_label", id: "agent", type: "agent_type" },
  { label: "src_agent_label", id: "src_agent", type: "src_agent_type" },
  { label: "dst_agent_label", id: "dst_agent", type: "dst_agent_type" },
] as const;

export type AgentLabel =
  { by: "handle" | "node" | "logical" | "index"; number: Int } | { by: "type"; type: string; number: Int };

/**
 * Reads `handle 51010` (JSON), `node 3` (rocpd), `3` (ROCm 6), `Agent 3` and `GPU 1`,
 * the last two also as Perfetto spells them: `Agent-3`, `Agent [3]`.
 */
export function parseAgentLabel(text: string): AgentLabel | undefined {
  const match = /^\s*([a-z]*)[ -]?\[?(\d+)\]?\s*$/i.exec(text);
  if (!match) return undefined;
  const word = match[1]!.toLowerCase();
  const number = toInt(BigInt(match[2]!));
  if (word === "handle" || word === "node") return { by: word, number };
  if (word === "") return { by: "logical", number };
  return word === "agent" ? { by: "index", number } : { by: "type", type: word.toUpperCase(), number };
}
