/** Whose GPU a PyTorch trace is of, if its keys or the names of its devices show that it is not AMD's. */
export function otherVendorIn(text: string): string | undefined {
  if (/"(hip_runtime|roctracer|rocprofiler-sdk)_version"/.test(text)) return undefined;
  if (/"(cupti|cuda_runtime)_version"|"name"\s*:\s*"(NVIDIA|Tesla|Quadro|GeForce) /.test(text))
    return "NVIDIA";
  return /"xpupti_version"|"name"\s*:\s*"Intel\(R\) /.test(text) ? "Intel" : undefined;
}

export function describeOtherVendor(vendor: string): string {
  return `a PyTorch trace of an ${vendor} GPU, not of ROCm`;
}
