# A synthetic catalogue, in the list form of ROCm 7.
rocprofiler-sdk:
  counters-schema-version: 1
  counters:
    - name: SQ_WAVES
      description: Waves that were started
      definitions:
        - { architectures: [gfx90a, gfx942], block: SQ, event: 4 }
    - name: TCC_HIT
      description: Requests that the L2 cache could serve
      definitions:
        - { architectures: [gfx90a, gfx942], block: TCC, event: 17 }
    - name: TCC_MISS
      description: Requests that went on to memory
      definitions:
        - { architectures: [gfx90a, gfx942], block: TCC, event: 19 }
    - name: CU_NUM
      description: Compute units
      definitions:
        - { architectures: [gfx90a, gfx942], expression: simd_count/simd_per_cu }
    - name: HIT_RATE
      description: The percentage of requests that hit
      definitions:
        - architectures: [gfx942]
          expression: 100*reduce(TCC_HIT,sum)/reduce(TCC_HIT+TCC_MISS,sum)
