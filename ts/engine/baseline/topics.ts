import { API_DOMAINS, type Domain } from "../../model/domains/index.js";

/** One expectation that a baseline may hold. */
export interface Topic {
  name: string;
  domain: Domain;
  /** The columns to group by, the outermost first. */
  per: readonly string[];
  /** Columns whose values are listed. Of each list, the first that every run has is used. */
  sets?: readonly (readonly string[])[];
  /** A column that is given a range with the tolerance. Such a topic counts nothing. */
  measured?: string;
  /** Some formats lack its columns, so it is optional and only lists values. */
  isExtra?: boolean;
  /** A pattern of names to leave out. */
  except?: string | undefined;
  /** A topic that makes this one needless if it has records. */
  unless?: string;
}

/** How often a program polls depends on timing. */
const POLLING: Partial<Record<Domain, string>> = {
  hip_api: "^hip(Event|Stream)Query",
  hsa_api: "^hsa_(amd_)?signal_|^hsa_queue_load_",
};

/** A marker's text may hold a run id or a time. */
export const STABLE_NAME = "stable_name";

const GEOMETRY = [
  ["grid", "grid_size"],
  ["workgroup", "workgroup_size"],
];

export const COUNTERS: Topic = {
  name: "counters",
  domain: "counter_value",
  per: ["name", "counter"],
  measured: "value",
};

export const TOPICS: readonly Topic[] = [
  { name: "kernels", domain: "kernel_dispatch", per: ["name"], sets: GEOMETRY },
  {
    name: "profiled-kernels",
    domain: "counter_collection",
    per: ["name"],
    // The CSV has no more than the products.
    sets: [["grid_size"], ["workgroup_size"]],
    unless: "kernels",
  },
  ...API_DOMAINS.map((domain) => ({
    name: domain === "marker_api" ? "markers" : domain.replace("_api", "-calls"),
    domain,
    per: [domain === "marker_api" ? STABLE_NAME : "name"],
    except: POLLING[domain],
  })),
  { name: "copies", domain: "memory_copy", per: ["operation"] },
  { name: "copy-sizes", domain: "memory_copy", per: [], sets: [["bytes"]], isExtra: true },
  COUNTERS,
];
