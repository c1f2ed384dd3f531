"""BLAS is held to one thread: its own threads would round differently for each count of cores."""

ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    ),
    "1",
)
"""For a process that has yet to load NumPy. Apple's Accelerate can be told in no other way."""
