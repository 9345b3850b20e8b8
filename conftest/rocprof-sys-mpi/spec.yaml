version: 1

# Stand-ins that need no ROCm. Remove this to use the rocprof-sys on PATH.
build:
  bin: bin

# Two ranks even on a single core, where the number would fall to one.
host:
  cores: 2

# Open MPI refuses root, which a container often runs as.
mpi:
  runAsRoot: true

tests:
  - kind: modes
    name: relax
    target: relax.py
    args: [3]
    mpi: 2
    skipIf: { missing: mpiexec }
    baseline:
      pass: "rank 0 of 2.*rank 1 of 2|rank 1 of 2.*rank 0 of 2"
    binaryRewrite:
      pass: "instrumented: .*exchange"
    binaryRewriteRun:
      pass: '/relax-binary-rewrite/wall_clock-1\.json'
      fail: "wall_clock-[0-9][0-9]+|ROCPROFSYS_ABORT_FAIL_REGEX"

  - kind: validation
    test: relax-binary-rewrite
    name: rank-0
    args: [--strict, -l, main, compute, exchange, -c, 1, 3, 3, -d, 0, 1, 1]
    perfetto: { file: perfetto-trace-0.proto, metric: host }
    timemory: { file: wall_clock-0.json, metric: wall_clock }

  - kind: validation
    test: relax-binary-rewrite
    name: rank-1
    args: [--strict, -l, main, compute, exchange, -c, 1, 6, 3, -d, 0, 1, 1]
    perfetto: { file: perfetto-trace-1.proto, metric: host }
    timemory: { file: wall_clock-1.json, metric: wall_clock }

  - kind: validation
    test: relax-sampling
    exists: [perfetto-trace-0.proto, perfetto-trace-1.proto]
    check: true
