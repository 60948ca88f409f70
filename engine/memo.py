"""A cache that dies with the large value it was computed from."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_lock = threading.Lock()


def kept_with_owner(
    size: int,
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]], Callable[Concatenate[Owner, Arguments], Result]
]:
    """Keep a function's last `size` results for each first argument, as long as that argument lives.

    `functools.lru_cache` would keep every closed data set in memory. Neither the other arguments nor
    the result may refer to the owner.
    """

    def decorate(
        function: Callable[Concatenate[Owner, Arguments], Result],
    ) -> Callable[Concatenate[Owner, Arguments], Result]:
        kept: WeakKeyDictionary[Owner, dict[Hashable, Result]] = WeakKeyDictionary()

        @functools.wraps(function)
        def recall(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            key = (args, *kwargs.items())
            with _lock:
                results = kept.setdefault(owner, {})
                if key in results:
                    results[key] = results.pop(key)
                    return results[key]
            result = function(owner, *args, **kwargs)
            with _lock:
                results[key] = result
                if len(results) > size:
                    del results[next(iter(results))]
            return result

        return recall

    return decorate
