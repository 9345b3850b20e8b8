version: 1
require: [hip_api, kernel_dispatch]
expect:
  every-rank-wrote: { select: run, count: 2 }
  same-kernels: { select: kernel_dispatch, scope: job, per: run, same: name }
