version: 1
expect:
  clocks:
    select: kernel_dispatch
    each: GRBM_COUNT >= GRBM_GUI_ACTIVE > 0
  wave-count:
    select: kernel_dispatch
    each: SQ_WAVES == ceil(grid_size / wave_size)
