import gc
import os
from functools import partial
from tempfile import TemporaryDirectory

import nbval.kernel
from jupyter_client import KernelManager


def pytest_configure(config):
    """Connect to the lessons' kernels through socket files, where the system has them.

    Jupyter picks free ports and only later binds them. When tests run side by side, another process can take
    one in between, and the kernel dies.
    """
    # The workers fill the cores, where idle BLAS threads would spin.
    if getattr(config.option, "numprocesses", 0):
        os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    if os.name == "posix":
        directory = TemporaryDirectory()
        config.add_cleanup(directory.cleanup)
        nbval.kernel.KernelManager = partial(KernelManager, transport="ipc", ip=f"{directory.name}/kernel")


def pytest_collection_finish():
    """Exclude the imported modules and the collected tests from garbage collection, which scans them in a second."""
    gc.freeze()
