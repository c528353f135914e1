"""The five outcomes of a check: it returns when the result is right, or raises one of four."""


class Failure(AssertionError):
    """A referee judged a module, and found against it."""


class Wrong(Failure):
    """The module ran and computed something else."""


class Rejected(Failure):
    """The referee refused the module."""


class Crashed(Failure):
    """The referee died on the module."""


class TimedOut(Failure):
    """The referee did not finish."""
