name: segscope-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13.16
  # Building the wheel. The compiler and the other C++ libraries come from ../../environment.yml.
  - pip=26.2.1
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - auditwheel=6.6.0
  - patchelf=0.19.2
  # The wheel carries this one. Later builds need a newer libstdc++ than Debian 12 and Ubuntu 22.04 have.
  - tbb-devel=2022.1.0
