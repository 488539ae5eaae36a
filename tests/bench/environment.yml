name: segscope-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13.16
  - numpy=2.5.4
  - pandas=3.0.6
  - datashader=0.19.1
  - boost-histogram=1.5.1
  - fast-histogram=0.14
  - pytorch-cpu=2.14.1
  - pyarrow=25.0.0
  - dask-core=2026.8.0
  - distributed=2026.8.0
  - python-duckdb=1.5.1
  - polars=1.44.2
