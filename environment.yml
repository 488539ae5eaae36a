name: segscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler=2.0.0
  - gxx=15.3.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Libraries. QRhi promises no compatibility between Qt's minor versions.
  - qt6-main=6.11.1
  - libvulkan-headers=1.4.341.0
  - libegl-devel=1.7.0
  - eigen=5.0.1
  - libarrow=25.0.0
  - libarrow-compute=25.0.0
  - libparquet=25.0.0
  - cfitsio=4.6.4
  - icu=78.3
  - rapidjson=1.1.0.post20250205
  - libzip=1.12.1
  - libhwy=1.4.0
  - tbb-devel=2023.1.0
  - cli11=2.7.2
  # For users' shaders
  - glslang=16.6.0
  - spirv-tools=2026.4
  # Software drivers, for the tests and for machines without a GPU
  - mesa-lavapipe=26.2.3
  - mesa-llvmpipe=26.2.3
  - vulkan-validation-layers=1.4.341.0
  # Lint. clang-tidy takes its built-in headers from clang-22.
  - clang-tools=22.1.0
  - clang-22=22.1.5
