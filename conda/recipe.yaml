# From the root of a clone: rattler-build build --recipe conda --output-dir build/conda
context:
  version: "0.1.0"

package:
  name: rocprof-check
  version: ${{ version }}

source:
  path: ..

build:
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - rocprof-check = rocprof_check.__main__:main

requirements:
  host:
    - python >=3.9
    - pip
    - hatchling >=1.27
    - nodejs >=20
  run:
    - python >=3.9
    - nodejs >=18.19
  # The JavaScript runs on any Node, not only on the one that built it.
  ignore_run_exports:
    from_package:
      - nodejs

tests:
  - script: rocprof-check check fixtures/samples/good
    files:
      source:
        - fixtures/samples/good/

about:
  summary: Says whether the output of an AMD ROCm profiler can be trusted and, if not, which record is wrong and why.
  license: MIT
  license_file: LICENSE
