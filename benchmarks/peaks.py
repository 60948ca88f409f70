"""Peak memory. Apart from `common`, since Windows has no `resource`."""

import resource
import sys


def peak_gigabytes(usage: resource.struct_rusage | None = None) -> float:
    """Of this process, unless a child's usage is given."""
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9
