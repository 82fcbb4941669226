"""How much memory is free."""

from contextlib import suppress
from pathlib import Path


def available_memory() -> float:
    """Bytes free for this process, within its own limit and its container's."""
    import psutil

    process = psutil.Process()
    free, used = [psutil.virtual_memory().available], process.memory_info()
    with suppress(AttributeError):  # Not every system has these limits.
        if (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            free.append(cap - used.vms)
    with suppress(OSError, ValueError):
        free.append(int(Path("/sys/fs/cgroup/memory.max").read_text()) - used.rss)
    return float(min(free))
