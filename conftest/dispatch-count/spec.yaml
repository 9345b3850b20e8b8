# rocprofv2 must print one dispatch for each thread of a program that has a thread for each core.
version: 1

# A stand-in that needs no ROCm. Remove this to use the rocprofv2 on PATH, and name your own program below.
build:
  bin: bin

tests:
  - kind: command
    name: dispatch-count
    command: [rocprofv2, -i, "${specDir}/basic_metrics.txt", "${specDir}/app.py", "${host.cores}"]
    check:
      log: true
      expect:
        a-dispatch-for-each-core:
          select: kernel_dispatch
          where: 'not name ~ "^__amd_"'
          per: agent
          count: ${host.cores}
          total: distinct(thread) == ${host.cores}
