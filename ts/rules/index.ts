import { logicalIds } from "./agents/logical-ids.js";
import { references as agentsReferences } from "./agents/references.js";
import { typeResources } from "./agents/type-resources.js";
import { fields as allocFields } from "./alloc/fields.js";
import { freeAgent } from "./alloc/free-agent.js";
import { cycles } from "./catalogue/cycles.js";
import { duplicates } from "./catalogue/duplicates.js";
import { evaluation } from "./catalogue/evaluation.js";
import { references as catalogueReferences } from "./catalogue/references.js";
import { sharedEvents } from "./catalogue/shared-events.js";
import { syntax } from "./catalogue/syntax.js";
import { allAgents } from "./compat/all-agents.js";
import { argumentAnnotations } from "./compat/argument-annotations.js";
import { categoryCounts } from "./compat/category-counts.js";
import { counterTracks } from "./compat/counter-tracks.js";
import { eventAnnotations } from "./compat/event-annotations.js";
import { execMask } from "./compat/exec-mask.js";
import { systemTree } from "./compat/system-tree.js";
import { directionAgents } from "./copy/direction-agents.js";
import { directionCall } from "./copy/direction-call.js";
import { speed } from "./copy/speed.js";
import { ancestor } from "./corr/ancestor.js";
import { apiUnique } from "./corr/api-unique.js";
import { asyncHasCall } from "./corr/async-has-call.js";
import { positive } from "./corr/positive.js";
import { sameThread } from "./corr/same-thread.js";
import { allZero } from "./counters/all-zero.js";
import { available } from "./counters/available.js";
import { complete } from "./counters/complete.js";
import { counts } from "./counters/counts.js";
import { dead } from "./counters/dead.js";
import { definitions } from "./counters/definitions.js";
import { derived } from "./counters/derived.js";
import { dispatchUnique as countersDispatchUnique } from "./counters/dispatch-unique.js";
import { finite } from "./counters/finite.js";
import { hasValues } from "./counters/has-values.js";
import { laws } from "./counters/laws.js";
import { matchDispatch } from "./counters/match-dispatch.js";
import { references as countersReferences } from "./counters/references.js";
import { requested } from "./counters/requested.js";
import { waveCycles } from "./counters/wave-cycles.js";
import { waves } from "./counters/waves.js";
import { perfettoComplete } from "./cross/perfetto-complete.js";
import { perfettoCounters } from "./cross/perfetto-counters.js";
import { records } from "./cross/records.js";
import { sameRun } from "./cross/same-run.js";
import { dispatchComplete } from "./kernel/dispatch-complete.js";
import { dispatchUnique as kernelDispatchUnique } from "./kernel/dispatch-unique.js";
import { hostFunctions } from "./kernel/host-functions.js";
import { ids } from "./kernel/ids.js";
import { launchFits } from "./kernel/launch-fits.js";
import { launchesDispatched } from "./kernel/launches-dispatched.js";
import { oneIdentity } from "./kernel/one-identity.js";
import { overlap } from "./kernel/overlap.js";
import { queueAgent } from "./kernel/queue-agent.js";
import { renameResolves } from "./kernel/rename-resolves.js";
import { symbolResolves } from "./kernel/symbol-resolves.js";
import { countersComplete } from "./legacy/counters-complete.js";
import { duration } from "./legacy/duration.js";
import { durationFits } from "./legacy/duration-fits.js";
import { hostTimes } from "./legacy/host-times.js";
import { nonNegative } from "./legacy/non-negative.js";
import { traceAgrees } from "./legacy/trace-agrees.js";
import { messageResolves } from "./marker/message-resolves.js";
import { complete as passesComplete } from "./passes/complete.js";
import { delivered } from "./passes/delivered.js";
import { derived as passesDerived } from "./passes/derived.js";
import { joined } from "./passes/joined.js";
import { laws as passesLaws } from "./passes/laws.js";
import { sameDispatches } from "./passes/same-dispatches.js";
import { sameLaunch } from "./passes/same-launch.js";
import { sameOrder } from "./passes/same-order.js";
import { sameWork } from "./passes/same-work.js";
import { arbiter } from "./pcs/arbiter.js";
import { decoded } from "./pcs/decoded.js";
import { dispatchResolves } from "./pcs/dispatch-resolves.js";
import { hardwareIds } from "./pcs/hardware-ids.js";
import { instructionClass } from "./pcs/instruction-class.js";
import { waveCount } from "./pcs/wave-count.js";
import { withinDispatch } from "./pcs/within-dispatch.js";
import { credentials } from "./privacy/credentials.js";
import type { Rule } from "./rule.js";
import { fields as scratchFields } from "./scratch/fields.js";
import { externalIsThread } from "./sdk/external-is-thread.js";
import { phases } from "./sdk/phases.js";
import { retired } from "./sdk/retired.js";
import { tablesAgree } from "./sdk/tables-agree.js";
import { descriptor } from "./spm/descriptor.js";
import { files } from "./spm/files.js";
import { noData } from "./spm/no-data.js";
import { segments } from "./spm/segments.js";
import { timestamps } from "./spm/timestamps.js";
import { matchRecords } from "./stats/match-records.js";
import { rowConsistent } from "./stats/row-consistent.js";
import { csvShape } from "./structure/csv-shape.js";
import { encoding } from "./structure/encoding.js";
import { hasRecords } from "./structure/has-records.js";
import { kindOperation } from "./structure/kind-operation.js";
import { layout } from "./structure/layout.js";
import { processThread } from "./structure/process-thread.js";
import { readable } from "./structure/readable.js";
import { recordFields } from "./structure/record-fields.js";
import { references as structureReferences } from "./structure/references.js";
import { sections } from "./structure/sections.js";
import { uniqueRecords } from "./structure/unique-records.js";
import { childrenFit } from "./system/children-fit.js";
import { graphSize } from "./system/graph-size.js";
import { nesting } from "./system/nesting.js";
import { afterLaunch } from "./time/after-launch.js";
import { beforeWait } from "./time/before-wait.js";
import { callsNest } from "./time/calls-nest.js";
import { inSequence } from "./time/in-sequence.js";
import { ordered } from "./time/ordered.js";
import { takesTime } from "./time/takes-time.js";
import { usualDuration } from "./time/usual-duration.js";
import { withinProcess } from "./time/within-process.js";
import { withinRun } from "./time/within-run.js";
import { causal } from "./validate/causal.js";
import { perfetto } from "./validate/perfetto.js";
import { rocpd } from "./validate/rocpd.js";
import { timemory } from "./validate/timemory.js";

/** In the order of the report. */
export const BUILT_IN_RULES: readonly Rule[] = [
  readable,
  hasRecords,
  encoding,
  sections,
  layout,
  recordFields,
  csvShape,
  kindOperation,
  processThread,
  structureReferences,
  uniqueRecords,
  credentials,
  logicalIds,
  typeResources,
  agentsReferences,
  ordered,
  withinProcess,
  afterLaunch,
  takesTime,
  usualDuration,
  callsNest,
  withinRun,
  inSequence,
  beforeWait,
  positive,
  apiUnique,
  asyncHasCall,
  ancestor,
  sameThread,
  messageResolves,
  ids,
  symbolResolves,
  hostFunctions,
  kernelDispatchUnique,
  dispatchComplete,
  renameResolves,
  oneIdentity,
  queueAgent,
  launchFits,
  overlap,
  launchesDispatched,
  directionAgents,
  directionCall,
  speed,
  allocFields,
  freeAgent,
  scratchFields,
  definitions,
  countersReferences,
  hasValues,
  finite,
  allZero,
  countersDispatchUnique,
  matchDispatch,
  available,
  requested,
  derived,
  waves,
  waveCycles,
  counts,
  dead,
  laws,
  complete,
  syntax,
  catalogueReferences,
  cycles,
  duplicates,
  sharedEvents,
  evaluation,
  descriptor,
  files,
  segments,
  timestamps,
  noData,
  passesComplete,
  joined,
  delivered,
  sameDispatches,
  sameLaunch,
  sameOrder,
  sameWork,
  passesLaws,
  passesDerived,
  rowConsistent,
  matchRecords,
  sameRun,
  records,
  perfettoCounters,
  perfettoComplete,
  decoded,
  dispatchResolves,
  withinDispatch,
  hardwareIds,
  waveCount,
  instructionClass,
  arbiter,
  phases,
  externalIsThread,
  retired,
  tablesAgree,
  nonNegative,
  countersComplete,
  duration,
  durationFits,
  hostTimes,
  traceAgrees,
  nesting,
  childrenFit,
  graphSize,
  perfetto,
  timemory,
  causal,
  rocpd,
  categoryCounts,
  execMask,
  allAgents,
  argumentAnnotations,
  eventAnnotations,
  counterTracks,
  systemTree,
];
