"""Remembers what pure functions return, for as long as the large value that they start from lives.

A cache only saves time. Nothing can ask what it holds, so no result depends on it.
"""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
_lock = threading.Lock()


def weak_lru_cache(
    size: int,
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]], Callable[Concatenate[Owner, Arguments], Result]
]:
    """Keeps a function's last `size` results for each first argument, as long as that argument lives.

    `functools.lru_cache` would keep every closed data set in memory. Neither the other arguments nor
    the result may refer to the first. An argument passed as `progress=` is no part of the key.
    """

    def decorate(
        function: Callable[Concatenate[Owner, Arguments], Result],
    ) -> Callable[Concatenate[Owner, Arguments], Result]:
        kept: WeakKeyDictionary[Owner, dict[Hashable, Result]] = WeakKeyDictionary()

        @functools.wraps(function)
        def recall(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            key = (args, *(pair for pair in kwargs.items() if pair[0] != "progress"))
            with _lock:
                results = kept.setdefault(owner, {})
                if key in results:
                    results[key] = results.pop(key)
                    return results[key]
            result = function(owner, *args, **kwargs)
            with _lock:
                # If another thread was quicker, both go on with the same object.
                result = results.setdefault(key, result)
                if len(results) > size:
                    del results[next(iter(results))]
            return result

        return recall

    return decorate
