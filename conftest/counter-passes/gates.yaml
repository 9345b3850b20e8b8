version: 1
expect:
  l2-hit-rate:
    select: merged_dispatch
    each: 100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum) > 70
  # FETCH_SIZE and WRITE_SIZE are kilobytes from two passes. Bytes per nanosecond are GB/s.
  bandwidth:
    select: merged_dispatch
    per: name
    total: 1024 * sum(FETCH_SIZE + WRITE_SIZE) / sum(duration) > 400
