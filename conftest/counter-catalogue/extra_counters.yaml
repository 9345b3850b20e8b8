# Synthetic extra counters, as `rocprofv3 --extra-counters` takes them.
rocprofiler-sdk:
  counters-schema-version: 1
  counters:
    - name: WAVES_PER_CU
      description: Waves for each compute unit
      definitions:
        - architectures: [gfx90a, gfx942]
          expression: reduce(SQ_WAVES,sum)/CU_NUM
