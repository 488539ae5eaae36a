"""Times whichever of PyTorch, CuPy and JAX are installed, from points on the device to a grid on the host.

The work is that of the `kept` rows of `segscope bench`. Usage: gpu_peers.py SAMPLES
"""

import importlib
import os
import statistics
import sys
import time

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
ROWS = int(float(sys.argv[1]))


def ids_of(xp, x, y, bins, integers):
    """On a grid with a border, which takes the points outside."""

    def place(values):
        return integers(xp.clip((values + 4) * (bins / 8) + 1, 0, bins + 1))

    return place(x) * (bins + 2) + place(y)


def torch_works(torch):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    x, y, w = torch.randn(3, ROWS, device=device)

    def ids(bins):
        return ids_of(torch, x, y, bins, torch.Tensor.int)

    def index_add(bins, deterministic):
        torch.use_deterministic_algorithms(deterministic)
        return torch.zeros((bins + 2) ** 2, device=device).index_add_(0, ids(bins), w).cpu()

    return (torch.cuda.get_device_name() if device == "cuda" else "the CPU"), {
        "count, bincount": lambda bins: torch.bincount(ids(bins), minlength=(bins + 2) ** 2).cpu(),
        "sum, index_add_": lambda bins: index_add(bins, False),
        "sum, index_add_, deterministic": lambda bins: index_add(bins, True),
    }


# What one would write by hand: a bin from float arithmetic, one plain atomic for each point, and no ledger.
CUDA_SOURCE = """
template <class Cell, bool Weighted>
__device__ void addPoints(const float* x, const float* y, const float* w, long long rows, int bins,
                          Cell* grid) {
    const long long step = (long long)gridDim.x * blockDim.x;
    for (long long row = (long long)blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += step) {
        const float across = (x[row] + 4.0f) * (bins / 8.0f);
        const float up = (y[row] + 4.0f) * (bins / 8.0f);
        if (across >= 0 && across < bins && up >= 0 && up < bins) {
            atomicAdd(&grid[(int)across * bins + (int)up], Weighted ? (Cell)w[row] : (Cell)1);
        }
    }
}
#define PARAMETERS const float* x, const float* y, const float* w, long long rows, int bins
extern "C" __global__ void count(PARAMETERS, unsigned* grid) {
    addPoints<unsigned, false>(x, y, w, rows, bins, grid);
}
extern "C" __global__ void sum(PARAMETERS, float* grid) {
    addPoints<float, true>(x, y, w, rows, bins, grid);
}
"""


def cupy_works(cupy):
    x, y, w = cupy.random.standard_normal((3, ROWS), dtype=cupy.float32)
    kernels = cupy.RawModule(code=CUDA_SOURCE)
    blocks = 8 * cupy.cuda.Device().attributes["MultiProcessorCount"]

    def by_hand(name, dtype, bins):
        grid = cupy.zeros(bins * bins, dtype)
        kernels.get_function(name)((blocks,), (256,), (x, y, w, cupy.int64(ROWS), cupy.int32(bins), grid))
        return grid.get()

    def bincount(bins, weights=None):
        ids = ids_of(cupy, x, y, bins, lambda values: values.astype(cupy.int32))
        return cupy.bincount(ids, weights, (bins + 2) ** 2).get()

    return cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), {
        "count, bincount": bincount,
        "count, histogram2d": lambda bins: cupy.histogram2d(x, y, bins, [[-4, 4], [-4, 4]])[0].get(),
        "sum, bincount": lambda bins: bincount(bins, w),
        "count, CUDA with plain atomics": lambda bins: by_hand("count", cupy.uint32, bins),
        "sum, CUDA with plain atomics": lambda bins: by_hand("sum", cupy.float32, bins),
    }


def jax_works(jax):
    xp = jax.numpy
    points = tuple(jax.random.normal(jax.random.key(seed), (ROWS,)) for seed in range(3))

    def on_points(work):
        compiled = jax.jit(work, static_argnums=0)
        return lambda bins: jax.device_get(compiled(bins, *points))

    def bincount(bins, x, y, w):
        return xp.bincount(
            ids_of(xp, x, y, bins, lambda values: values.astype(xp.int32)), w, length=(bins + 2) ** 2
        )

    device = jax.devices()[0]
    return ("the CPU" if device.platform == "cpu" else device.device_kind), {
        "count, bincount": on_points(lambda bins, x, y, w: bincount(bins, x, y, None)),
        "count, histogram2d": on_points(
            lambda bins, x, y, w: xp.histogram2d(x, y, bins, [[-4, 4], [-4, 4]])[0]
        ),
        "sum, bincount": on_points(bincount),
    }


def milliseconds(work, bins):
    times = []
    for _ in range(4):
        start = time.perf_counter()
        work(bins)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


for name, works_of in {"torch": torch_works, "cupy": cupy_works, "jax": jax_works}.items():
    try:
        library = importlib.import_module(name)
        where, works = works_of(library)
        print(f"{name} {library.__version__} on {where}: ms for {ROWS:,} float32 points, at 256² and 2048²")
        for title, work in works.items():
            print(f"  {title:<34}{milliseconds(work, 256):>10.1f}{milliseconds(work, 2048):>10.1f}")
    except ModuleNotFoundError as error:
        print(f"{name}: {error}")
    except Exception as error:  # one library's trouble must not cost the others' figures
        print(f"{name} failed: {error!r}")
