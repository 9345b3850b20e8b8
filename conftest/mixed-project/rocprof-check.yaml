plugins: [rules.ts]
python:
  - file: checks.py
    fixtures: { counter_input_data: rows }
rules:
  team/short-kernels: { options: { nanoseconds: 50000000 } }
