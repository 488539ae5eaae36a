name: segscope-python-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13.16
  - numpy=2.5.4
  # Tests
  - pytest=9.1.1
  - dask-core=2026.8.0
  - distributed=2026.8.0
  - pandas=3.0.6
  - pyarrow=25.0.0
  - ml_dtypes=0.5.4
  - uhi=1.0.0
  # Lint
  - mypy=1.20.0
  - ruff=0.16.9
