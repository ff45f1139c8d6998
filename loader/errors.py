"""Every failure that is the user's to mend. The message is the whole report: the cause, then what to do."""


class ReelgraphError(Exception):
    """A failure with a message fit to show as it is."""


class UsageError(ReelgraphError):
    """The call itself is wrong: a bad option, or options that contradict each other."""


class DataError(ReelgraphError):
    """A file or table cannot be read as what it should be."""


class NotFoundError(ReelgraphError):
    """A user, movie, genre or person is unknown, or the name fits several."""


class NotReadyError(ReelgraphError):
    """The store needs `load` or `train` first, or one of them is running."""


class UnavailableError(ReelgraphError):
    """The store cannot be reached or written."""
