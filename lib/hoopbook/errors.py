"""The errors that reach a user as a short message, never as a traceback."""


class HoopbookError(Exception):
    """Something the user can act on. The message names the cause and the way out."""


class DataError(HoopbookError):
    """A file or a download that cannot be trusted. Names the file, the row and the cause."""


class DownloadFailed(HoopbookError):
    """The source did not answer properly, so nobody knows what it has."""


class NotEnoughData(HoopbookError):
    """Sound data, but too little for this fit. The message is a sentence fit for the book."""


class NotConverged(HoopbookError):
    """A Stan fit that failed its diagnostics at every level of effort."""
