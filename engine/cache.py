"""Caches that die with the large value they were computed from."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_lock = threading.Lock()
_shelves: "WeakKeyDictionary[object, Shelf]" = WeakKeyDictionary()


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


class Shelf:
    """The last few results of each kind.

    Unlike a plain cache it can be asked without doing the work, and the work can take a progress callback.
    """

    def __init__(self) -> None:
        self._kinds: dict[str, dict[Hashable, Any]] = {}

    def find(self, kind: str, key: Hashable) -> Any:
        with _lock:
            own = self._kinds.get(kind, {})
            if key in own:
                own[key] = own.pop(key)
            return own.get(key)

    def keep(self, kind: str, key: Hashable, make: Callable[[], Result], most: int = 3) -> Result:
        result: Result | None = self.find(kind, key)
        if result is None:
            result = make()
            with _lock:
                own = self._kinds.setdefault(kind, {})
                result = own.setdefault(key, result)
                for old in list(own)[:-most]:
                    del own[old]
        return result


def shelf_of(owner: object) -> Shelf:
    """It lasts as long as its owner, to which nothing on it may refer."""
    with _lock:
        return _shelves.setdefault(owner, Shelf())
